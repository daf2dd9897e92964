/** The end of a filtered log, and what is added to it from then on. */
import { setTimeout } from 'node:timers/promises';
import type { Client } from '#client';
import type { Page } from '#contract';
import { isOutage } from '../jobs.js';
import { note } from '../output.js';

export type Reader<Item> = (paging: {
  after?: string | number;
  limit: number;
  order: 'asc' | 'desc';
}) => Promise<Page<Item>>;

const pageSize = 1000;
const pollEvery = 500;

/** The newest `count` items, oldest first. `next` is the cursor to those before them. */
export async function newest<Item>(read: Reader<Item>, count: number, before?: number): Promise<Page<Item>> {
  const items: Item[] = [];
  let next = before?.toString();
  while (items.length < count) {
    const page = await read({ after: next, limit: Math.min(count - items.length, pageSize), order: 'desc' });
    items.push(...page.items);
    next = page.next ?? undefined;
    if (next === undefined) break;
  }
  return { items: items.reverse(), next: next ?? null };
}

async function headOf(client: Client): Promise<number> {
  const { items, next } = await client.events.list({ order: 'desc', limit: 1 });
  return items[0]?.seq ?? Number(next ?? 0);
}

/** Shows the newest `count` items, then each new one. It keeps its place through an outage, so it misses none. */
export async function follow<Item extends { seq: number }>(
  client: Client,
  read: Reader<Item>,
  count: number,
  show: (item: Item) => void,
): Promise<never> {
  let after = await headOf(client);
  (await newest(read, count, after + 1)).items.forEach((item) => show(item));
  for (let connected = true; ;) {
    try {
      // Without the head, a filter that finds nothing would search the same events again on every turn.
      const head = await headOf(client);
      const { items, next } = await read({ after, limit: pageSize, order: 'asc' });
      items.forEach((item) => show(item));
      connected = true;
      after = next === null ? Math.max(head, items.at(-1)?.seq ?? after) : Number(next);
      if (next !== null) continue;
    } catch (error) {
      if (!isOutage(error)) throw error;
      if (connected) note('Lost the server; trying again.');
      connected = false;
    }
    await setTimeout(pollEvery);
  }
}

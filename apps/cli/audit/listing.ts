/** What the commands that list parts of the log share: their options, and printing the newest or following. */
import { Option, type Command } from 'commander';
import type { Client } from '#client';
import { numberWhere, pastTime } from '../options.js';
import { note, present, wantsJson } from '../output.js';
import { follow, newest, type Reader } from './tail.js';

export interface ListingOptions {
  from?: string;
  to?: string;
  fleet?: string;
  limit: number;
  follow?: boolean;
}

const count = numberWhere(
  (_, text) => /^\d{1,6}$/.test(text),
  'a whole number below a million; for more, use "gatehouse export"',
);

export const withScope = (command: Command): Command =>
  command
    .option('--since, --from <time>', 'a time, a date, or a span back from now such as 12h', pastTime)
    .option('--until, --to <time>', 'the first moment to leave out', pastTime)
    .option('--fleet <name>', 'of one fleet');

export const limitOption = (): Option =>
  new Option('-n, --limit <count>', 'how many of the newest to show').argParser(count).default(50);

export const followOption = (): Option =>
  new Option('-f, --follow', 'go on showing new ones; with --json, one a line').conflicts('to');

export async function list<Item extends { seq: number }>(
  command: Command,
  client: Client,
  read: Reader<Item>,
  line: (item: Item) => string,
): Promise<void> {
  const options = command.opts<ListingOptions>();
  if (options.follow) return follow(client, read, options.limit, (item) => present(command, item, line));
  const page = await newest(read, options.limit);
  present(command, page, ({ items }) => items.map(line).join('\n') || 'Nothing in the log matches.');
  if (page.next !== null && !wantsJson(command))
    note(`These are the newest ${page.items.length}. For older ones, raise --limit or give --until.`);
}

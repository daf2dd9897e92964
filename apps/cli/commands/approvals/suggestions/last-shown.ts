/** Remembers the list that was last shown, so that a number means what the person read, whatever has been mined since. */
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { note } from '../../../output.js';
import { configFolder } from '../../../profile.js';
import type { Chosen, Source } from './source.js';

const Shown = z.object({
  source: z.string(),
  items: z.array(z.object({ id: z.string().optional(), pattern: z.string() })),
});

const shownPath = () => join(configFolder(), 'suggestions.json');

/** A server's identity holds the key. */
const digestOf = ({ identity }: Source) => createHash('sha256').update(identity).digest('hex');

export function remember(source: Source, items: readonly Chosen[]): void {
  const shown = { source: digestOf(source), items: items.map(({ id, pattern }) => ({ id, pattern })) };
  try {
    mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(shownPath(), JSON.stringify(shown), { mode: 0o600 });
  } catch {
    note(`Cannot write ${shownPath()}, so do not use this list's numbers with --apply or --dismiss.`);
  }
}

function lastShown(source: Source): Chosen[] | undefined {
  try {
    const shown = Shown.parse(JSON.parse(readFileSync(shownPath(), 'utf8')));
    return shown.source === digestOf(source) ? shown.items : undefined;
  } catch {
    return undefined;
  }
}

export function recall(source: Source, flag: string, numbers: string): Chosen[] {
  const parts = numbers.split(/[\s,]+/).filter(Boolean);
  if (parts.length === 0 || !parts.every((part) => /^\d+$/.test(part))) {
    throw new Error(`${flag} takes numbers from the list, as in ${flag} 1,3; "${numbers}" is not that.`);
  }
  const items = lastShown(source);
  if (!items) {
    const whose = source.db ?? 'this server and key';
    throw new Error(
      `${flag} takes numbers from the list last shown, and that was not one for ${whose}. Run the command without ${flag} first.`,
    );
  }
  return [...new Set(parts.map(Number))].map((number) => {
    const item = items[number - 1];
    if (item) return item;
    const range = items.length === 0 ? 'was empty' : `has the numbers 1 to ${items.length}`;
    throw new Error(`${flag} ${number}: the list last shown ${range}. Nothing was changed.`);
  });
}

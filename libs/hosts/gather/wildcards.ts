/** Expands a shell's wildcards, within bounds. */
import { opendirSync } from 'node:fs';
import { dirname, basename, join } from 'node:path';
import { hasWildcard, nameMatcher } from '#engine';
import { targetAt } from './disk.js';

const mostEntries = 10_000;

function namesIn(folder: string): string[] | undefined {
  if (!targetAt(folder)?.isDirectory()) return [];
  const listing = opendirSync(folder);
  try {
    const names: string[] = [];
    for (let entry = listing.readSync(); entry; entry = listing.readSync())
      if (names.push(entry.name) > mostEntries) return undefined;
    return names;
  } finally {
    listing.closeSync();
  }
}

/** A name without a wildcard need not exist. Undefined if the matches cannot all be found. */
export function matchesOf(pattern: string, until: number): string[] | undefined {
  if (!hasWildcard(pattern)) return [pattern];
  const name = basename(pattern);
  const folders = name === '**' ? undefined : matchesOf(dirname(pattern), until);
  if (!folders || !hasWildcard(name)) return folders?.map((folder) => join(folder, name));
  const matches = nameMatcher(name);
  const found: string[] = [];
  for (const folder of folders) {
    const names = Date.now() < until ? namesIn(folder) : undefined;
    if (!names || found.length > mostEntries) return undefined;
    found.push(...names.filter((each) => matches(each)).map((each) => join(folder, each)));
  }
  return found;
}

/** Looks at what a command may change, just before it runs. */
import { basename, dirname, join } from 'node:path';
import { followLinks } from '#files';
import { dirtyFiles } from '../git/status.js';
import type { Inquiry } from '../inquiry.js';
import { untrustedIn } from '../place.js';
import { matchesOf } from '../wildcards.js';
import { stateOf } from './file-state.js';
import { clockLag } from './history.js';
import { beginningOf, entriesIn, type CallStart, type FileStates } from './journal.js';
import { repositoryOf } from './unsaved.js';

const mostFiles = 500;
const timeAllowed = 500;

function statesOf(paths: readonly string[], until: number, since?: number): FileStates {
  const states = paths.map((path) => [path, stateOf(path, Date.now() < until ? since : Infinity)]);
  return Object.fromEntries(states);
}

/** A snapshot is of use only if the call's end is reported. The first of a session is taken in that hope. */
function isSnapshotUseful(journal: string): boolean {
  const entries = entriesIn(journal);
  const snapshots = entries.flatMap(({ snapshot }) => snapshot ?? []);
  const hasFailed = snapshots.length >= 3 && snapshots.slice(-3).every(({ dirty }) => !dirty);
  return snapshots.length === 0 || (!hasFailed && entries.some(({ ends }) => ends !== undefined));
}

async function snapshotOf({ place, journal }: Inquiry, until: number): Promise<CallStart['snapshot']> {
  const repository = repositoryOf(place);
  if (!repository || !journal || !isSnapshotUseful(journal)) return undefined;
  const { root } = repository;
  const files = await dirtyFiles(repository, { until, untrusted: untrustedIn(place) }).catch(() => undefined);
  if (!files || files.length > mostFiles) return { root };
  const paths = files.map(({ path }) => path);
  return { root, dirty: statesOf(paths, until, (beginningOf(journal) ?? 0) - clockLag) };
}

/** `patterns` are the paths that it names. One that `runsPrograms` may change others too. */
export async function startOf(
  inquiry: Inquiry,
  patterns: readonly string[],
  runsPrograms: boolean,
): Promise<CallStart> {
  const until = Date.now() + timeAllowed;
  const paths = patterns
    .slice(0, mostFiles)
    .flatMap((pattern) => matchesOf(pattern, until) ?? [])
    .slice(0, mostFiles)
    .flatMap((path) => [join(followLinks(dirname(path)), basename(path)), followLinks(path)]);
  return {
    named: statesOf([...new Set(paths)], until),
    snapshot: runsPrograms ? await snapshotOf(inquiry, until) : undefined,
  };
}

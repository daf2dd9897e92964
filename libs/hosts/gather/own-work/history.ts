/** Tells whether a session's own calls account for every change to a file since its last commit. */
import { entryAt, isUnder, upFrom } from '../disk.js';
import type { DirtyFile } from '../git/status.js';
import { stateOf } from './file-state.js';
import type { Entry, FileState, FileStates } from './journal.js';

interface Call extends Entry {
  readonly until: number;
  /** Its end is known, so whatever changed meanwhile is its doing. Otherwise only what it names can be. */
  readonly hasEnded: boolean;
}

/** Milliseconds in which a call whose end is not known is taken to write the files that it names. */
const assumedLength = 2000;
/** File times come from a clock that lags by a tick. */
export const clockLag = 20;

function callsIn(entries: readonly Entry[]): Call[] {
  const ends = new Map<string, Entry>();
  const calls: Call[] = [];
  let next = Infinity;
  for (const entry of entries.toSorted((a, b) => a.at - b.at).reverse()) {
    if (entry.ends !== undefined) ends.set(entry.ends, entry);
    else if (entry.starts === undefined) next = entry.at;
    else {
      const end = ends.get(entry.starts);
      ends.delete(entry.starts);
      // A call that started late was held at the host's own prompt, where a person had time to edit.
      const isTimed = end !== undefined && (end.took === undefined || end.at - end.took - entry.at < assumedLength);
      const until = isTimed ? end.at : Math.min(entry.at + assumedLength, next);
      calls.push({ ...entry, until, hasEnded: isTimed && !entry.restores });
    }
  }
  return calls;
}

/** The state of the path, or else of the nearest folder around it that has one. */
function nearest(states: FileStates | undefined, paths: readonly string[]) {
  const path = states && paths.find((each) => Object.hasOwn(states, each));
  return path === undefined ? undefined : { state: states?.[path] ?? null, isExact: path === paths[0] };
}

/** How the file was as the call started, and whether the call can have changed it. `paths` lead from it to the root. */
function before({ named, snapshot, hasEnded }: Call, paths: readonly string[]) {
  const byName = nearest(named, paths);
  const isNamed = byName !== undefined;
  if (byName && (byName.isExact || byName.state === null)) return { state: byName.state, isNamed, mayChange: true };
  if (!snapshot?.dirty || !paths.includes(snapshot.root)) return undefined;
  const dirty = nearest(snapshot.dirty, paths);
  return { state: dirty ? dirty.state : ('clean' as const), isNamed, mayChange: hasEnded };
}

const isDuring = ({ at, until }: Call, time: number): boolean => time >= at - clockLag && time <= until;

function hasLeft(call: Call, path: string, { blob, size, modified, touched }: FileState): boolean {
  const expected = call.expected?.[path];
  if (blob && expected?.blobs.includes(blob)) return true;
  // A patch may or may not end its last line.
  if (expected && (expected.isWhole || Math.abs(size - (expected.size ?? size)) > 1)) return false;
  // A file that was moved here keeps the time at which it was modified.
  return isDuring(call, modified) && isDuring(call, touched);
}

export class History {
  /** The latest first. */
  private readonly calls: readonly Call[];
  /** A stash or a copy can take such work away and a later call bring it back, so a file stays in here. */
  readonly foreign: ReadonlySet<string>;

  constructor(entries: readonly Entry[]) {
    this.calls = callsIn(entries);
    this.foreign = new Set(entries.flatMap(({ unsaved = [] }) => unsaved));
  }

  /** Goes back through the calls, from the file as it is now to a state that git has. */
  isOwn({ path, committed, staged, isObscure }: DirtyFile): boolean {
    const paths = upFrom(path);
    if (isObscure || this.calls.length === 0 || paths.some((each) => this.foreign.has(each))) return false;
    const isCommitted = (state: FileState | null) =>
      committed ? state?.blob === committed.blob && Boolean(state.isExecutable) === committed.isExecutable : !state;
    const versions = new Set<string | undefined>([undefined]);
    let state = stateOf(path, (this.calls.at(-1)?.at ?? 0) - clockLag);
    if (state?.isFolder) return this.hasMade(path);
    for (const call of this.calls) {
      const earlier = before(call, paths);
      if (!earlier) continue;
      if (earlier.state !== 'clean' && earlier.state?.blob && earlier.state.blob === state?.blob) state = earlier.state;
      else if (earlier.mayChange && (state ? hasLeft(call, path, state) : earlier.isNamed)) {
        versions.add(state?.blob);
        if (earlier.state === 'clean' || isCommitted(earlier.state)) return versions.has(staged);
        state = earlier.state;
      }
    }
    return false;
  }

  /** Whether a call that uses the stash was running in the second that began at that time. */
  hasStashed(time: number): boolean {
    return this.calls.some(({ restores, at, until }) => restores && at - clockLag < time + 1000 && time <= until);
  }

  /** For a repository inside another, which git lists as one folder. */
  hasMade(folder: string): boolean {
    const born = entryAt(folder)?.birthtimeMs ?? 0;
    return this.calls.some(
      (call) =>
        isDuring(call, born) &&
        Object.entries(call.named ?? {}).some(([path, state]) => state === null && isUnder(folder, path)),
    );
  }
}

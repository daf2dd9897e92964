/** Verifies a `jsonl` export line by line, and names the first thing that is wrong with it. */
import { z } from 'zod';
import { isVouchedFor, type ChainBreak, type Checkpoint, type LogEvent } from '#contract';
import { matches, parseEvent, parseLine } from './lines.js';
import { ManifestLine, manifestVersion, type Manifest } from './manifest.js';
import { isSigned } from './signature.js';
import { added, changed, cutOff, flawOf, ChainWalk } from './walk.js';

export type Fault =
  ChainBreak | { readonly kind: 'manifest' | 'signature'; readonly seq?: undefined; readonly message: string };

export type Verification =
  | { readonly valid: true; readonly manifest: Manifest; readonly events: number; readonly erased: number }
  | { readonly valid: false; readonly fault: Fault };

export type Lines = AsyncIterable<string> | Iterable<string>;

/** Is given each event that follows from those before it. Nothing vouches for any of them until the whole is verified. */
export type EventReader = (event: LogEvent) => void;

const FromTheFuture = z.object({ manifest: z.object({ version: z.int().gt(manifestVersion) }) });

/** Public keys in hex. Each also stands for the keys that succeeded it. */
export type Trusted = string | readonly string[];

export const isTrusted = (
  { public_key, succession = [] }: Pick<Manifest, 'public_key' | 'succession'>,
  trusted: Trusted,
): boolean => isVouchedFor(public_key, [trusted].flat(), succession, isSigned);

/** Without `trusted` the manifest is held to the key that it carries itself. */
export async function verifyExport(text: Lines, trusted?: Trusted, read?: EventReader): Promise<Verification> {
  const lines = filled(text);
  try {
    const manifest = readManifest((await lines.next()).value, trusted);
    if ('message' in manifest) return { valid: false, fault: manifest };
    const walk = walkFor(manifest);
    const fault = await follow(lines, walk, manifest, read);
    return fault
      ? { valid: false, fault }
      : { valid: true, manifest, events: walk.next - manifest.first_seq, erased: walk.erased };
  } finally {
    await lines.return(undefined);
  }
}

/** Reads no further than the first line. */
export async function manifestOf(text: Lines, trusted?: Trusted): Promise<Manifest | Fault> {
  for await (const line of filled(text)) return readManifest(line, trusted);
  return readManifest(undefined, trusted);
}

async function* filled(lines: Lines): AsyncGenerator<string, undefined> {
  for await (const line of lines) if (/\S/.test(line)) yield line;
}

function readManifest(line: string | undefined, trusted: Trusted | undefined): Manifest | Fault {
  if (line === undefined) return { kind: 'manifest', message: 'The file is empty.' };
  const value = parseLine(line);
  if (matches(FromTheFuture, value))
    return {
      kind: 'manifest',
      message: `The manifest is of version ${value.manifest.version}. Verify it with a newer Gatehouse.`,
    };
  if (!matches(ManifestLine, value)) {
    const why = parseEvent(line)
      ? 'it was removed or moved'
      : 'it is damaged, or this is not a jsonl export (csv and ocsf are not signed)';
    return { kind: 'manifest', message: `The first line is not a manifest: ${why}.` };
  }
  const { manifest, signature } = value;
  if (trusted !== undefined && !isTrusted(manifest, trusted)) {
    return {
      kind: 'signature',
      message: `The signature is not by the key that was given: the manifest names the key ${manifest.public_key}. If that is an earlier key of the tenant, "gatehouse logs key --all" lists it.`,
    };
  }
  if (isSigned(manifest, signature, manifest.public_key)) return manifest;
  return { kind: 'signature', message: 'The manifest was changed: it does not match its signature.' };
}

function walkFor({ first_seq, prev_hash, last_seq, last_hash, waypoints, later_erasures }: Manifest): ChainWalk {
  const walk = new ChainWalk(first_seq, prev_hash);
  for (const signed of [...waypoints, { seq: last_seq, hash: last_hash }]) walk.expect(signed);
  for (const erasure of later_erasures) if (!flawOf(erasure)) walk.account(erasure);
  return walk;
}

async function follow(
  lines: AsyncGenerator<string>,
  walk: ChainWalk,
  { last_seq, checkpoint }: Manifest,
  read?: EventReader,
): Promise<ChainBreak | undefined> {
  let rewritten = false;
  for await (const line of lines) {
    const event = parseEvent(line);
    if (walk.next > last_seq) return added(event?.seq ?? walk.next, `after the signed end, which is event ${last_seq}`);
    // Awaited here, since leaving the loop closes the lines that they read on from.
    if (!event) return await explainUnreadable(line, lines, walk, last_seq);
    const found = walk.step(event);
    if (found) return await explain(found, event, lines, walk);
    walk.account(event);
    read?.(event);
    rewritten ||= event.seq === checkpoint?.seq && event.hash !== checkpoint.hash;
  }
  if (walk.next <= last_seq) return cutOff(walk.next, last_seq);
  return checkpoint && rewritten ? rewrittenBefore(checkpoint) : walk.unaccounted();
}

const rewrittenBefore = ({ seq, at }: Checkpoint): ChainBreak => ({
  kind: 'changed',
  seq,
  message: `Event ${seq} or one before it was changed in the log itself: the file is as exported, but the checkpoint of ${at} names another hash.`,
});

/** Whether an event is the one that the walk is waiting for. */
const isDue = (event: LogEvent | undefined, walk: ChainWalk): boolean =>
  event?.seq === walk.next && event.prev_hash === walk.hash && !flawOf(event);

async function explainUnreadable(
  line: string,
  rest: AsyncGenerator<string>,
  walk: ChainWalk,
  lastSeq: number,
): Promise<ChainBreak> {
  const following = await rest.next();
  if (following.done && !line.trimEnd().endsWith('}')) return cutOff(walk.next, lastSeq);
  if (!following.done && isDue(parseEvent(following.value), walk))
    return { kind: 'added', seq: walk.next, message: `A line that is no event was added before event ${walk.next}.` };
  return changed(walk.next, 'its line is not valid JSON, or does not have the members of an event, each once');
}

/** An event that is missing from its place may still come. Then the one in its place was moved there, or added. */
async function explain(
  found: ChainBreak,
  intruder: LogEvent,
  rest: AsyncGenerator<string>,
  walk: ChainWalk,
): Promise<ChainBreak> {
  const { next } = walk;
  if (found.kind === 'added') return found;
  let dueLater = false;
  for await (const line of rest) {
    const event = parseEvent(line);
    dueLater ||= isDue(event, walk);
    if (dueLater && (event?.seq === intruder.seq || flawOf(intruder)))
      return added(intruder.seq, `before event ${next}`);
  }
  return dueLater
    ? { kind: 'reordered', seq: next, message: `Event ${next} was reordered: it comes after event ${intruder.seq}.` }
    : found;
}

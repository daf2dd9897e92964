/** Verifies several `jsonl` exports as one stretch of one tenant's log. */
import type { LogEvent } from '#contract';
import type { Manifest } from './manifest.js';
import {
  isTrusted,
  manifestOf,
  verifyExport,
  type EventReader,
  type Fault,
  type Lines,
  type Trusted,
} from './verify-export.js';
import { eventsFrom } from './walk.js';

export interface ExportFile {
  readonly name: string;
  /** Called twice: all the manifests are read before any event. */
  lines(): Lines;
}

type SeriesFault = { readonly file: string } & (
  Fault | { readonly kind: 'gap' | 'conflict' | 'tenant'; readonly seq?: number; readonly message: string }
);

/** What is kept of a manifest. Its waypoints are not, since there may be very many files. */
type Range = Pick<Manifest, 'tenant_id' | 'public_key' | 'first_seq' | 'last_seq' | 'prev_hash' | 'last_hash'>;
type Part = Range & { readonly file: ExportFile };

/** By public key: how it follows from the tenant's first. */
type Signers = Map<string, Manifest['succession']>;

interface Totals {
  readonly files: number;
  readonly events: number;
  readonly erased: number;
  /** All that signed a file. `public_key` is that of the first. */
  readonly public_keys: string[];
}

export type SeriesVerification =
  ({ readonly valid: true } & Totals & Range) | { readonly valid: false; readonly fault: SeriesFault };

const failed = (fault: SeriesFault): SeriesVerification => ({ valid: false, fault });

const holdsEvents = ({ first_seq, last_seq }: Range): boolean => last_seq >= first_seq;

const rangeOf = ({ tenant_id, public_key, first_seq, last_seq, prev_hash, last_hash }: Range): Range => ({
  tenant_id,
  public_key,
  first_seq,
  last_seq,
  prev_hash,
  last_hash,
});

/** The files may come in any order, and overlap. `read` is given each event once, in the log's order. */
export async function verifySeries(
  files: readonly ExportFile[],
  trusted?: Trusted,
  read?: EventReader,
): Promise<SeriesVerification> {
  const parts: Part[] = [];
  const signers: Signers = new Map();
  for (const file of files) {
    const manifest = await manifestOf(file.lines(), trusted);
    if ('message' in manifest) return failed({ ...manifest, file: file.name });
    parts.push({ ...rangeOf(manifest), file });
    signers.set(manifest.public_key, manifest.succession);
  }
  parts.sort((a, b) => a.first_seq - b.first_seq || b.last_seq - a.last_seq);
  const filled = parts.filter(holdsEvents);
  const first = filled[0] ?? parts[0];
  if (!first) throw new Error('There is no export to verify.');

  const seams = new Seams();
  const misfit =
    strangerAmong(parts, first) ??
    (trusted ? undefined : strangeKeyAmong(parts, first, signers)) ??
    gapAmong(filled) ??
    seams.expectAll(filled);
  if (misfit) return failed(misfit);

  let last: Pick<LogEvent, 'seq' | 'hash'> = { seq: first.first_seq - 1, hash: first.prev_hash };
  let erased = 0;
  for (const { file, ...range } of parts) {
    let conflict: SeriesFault | undefined;
    const result = await verifyExport(file.lines(), range.public_key, (event) => {
      conflict ??= seams.conflictWith(event, file.name);
      if (conflict || event.seq <= last.seq) return;
      last = event;
      if (event.salt === null) erased++;
      read?.(event);
    });
    if (!result.valid) return failed({ ...result.fault, file: file.name });
    if (conflict) return failed(conflict);
    if (JSON.stringify(rangeOf(result.manifest)) !== JSON.stringify(range))
      return failed({ kind: 'manifest', file: file.name, message: 'The file was replaced while it was being read.' });
  }
  const whole = { ...rangeOf(first), last_seq: last.seq, last_hash: last.hash };
  return {
    valid: true,
    files: parts.length,
    events: last.seq - first.first_seq + 1,
    erased,
    public_keys: [...signers.keys()],
    ...whole,
  };
}

function strangerAmong(parts: readonly Part[], { tenant_id, file: { name } }: Part): SeriesFault | undefined {
  for (const part of parts) {
    const file = part.file.name;
    if (part.tenant_id !== tenant_id) {
      const message = `It is of the tenant ${part.tenant_id}, and ${name} of ${tenant_id}. Verify each tenant's files apart.`;
      return { kind: 'tenant', file, message };
    }
  }
  return undefined;
}

/** With no key given, every file's must at least follow from the oldest among them. */
function strangeKeyAmong(parts: readonly Part[], first: Part, signers: Signers): SeriesFault | undefined {
  const age = ({ public_key }: Part) => signers.get(public_key)?.length ?? 0;
  const oldest = parts.reduce((older, part) => (age(part) < age(older) ? part : older), first);
  const strange = [...signers].find(
    ([public_key, succession]) => !isTrusted({ public_key, succession }, oldest.public_key),
  );
  const part = parts.find(({ public_key }) => public_key === strange?.[0]);
  if (!part) return undefined;
  const message = `It is signed by the key ${part.public_key}, which did not succeed ${oldest.public_key}, the key of ${oldest.file.name}.`;
  return { kind: 'signature', file: part.file.name, message };
}

function gapAmong(parts: readonly Part[]): SeriesFault | undefined {
  let furthest: Part | undefined;
  for (const part of parts) {
    if (furthest && part.first_seq > furthest.last_seq + 1) {
      const seq = furthest.last_seq + 1;
      const message = `${eventsFrom(seq, part.first_seq - 1)} missing between ${furthest.file.name} and this file. Add the export that fills the gap.`;
      return { kind: 'gap', seq, file: part.file.name, message };
    }
    if (!furthest || part.last_seq > furthest.last_seq) furthest = part;
  }
  return undefined;
}

/** The signed hashes at the ends of the files. A hash covers all before it, so files that agree on these agree throughout. */
class Seams {
  private readonly signed = new Map<number, { hash: string; file: string }>();

  expectAll(parts: readonly Part[]): SeriesFault | undefined {
    for (const { first_seq, prev_hash, last_seq, last_hash, file } of parts) {
      for (const end of [
        { seq: first_seq - 1, hash: prev_hash },
        { seq: last_seq, hash: last_hash },
      ]) {
        const conflict = this.conflictWith(end, file.name);
        if (conflict) return conflict;
        this.signed.set(end.seq, { hash: end.hash, file: file.name });
      }
    }
    return undefined;
  }

  conflictWith({ seq, hash }: Pick<LogEvent, 'seq' | 'hash'>, file: string): SeriesFault | undefined {
    const other = this.signed.get(seq);
    if (!other || other.hash === hash) return undefined;
    const message = `It and ${other.file} give event ${seq} different hashes: the log was rewritten or restored between the two.`;
    return { kind: 'conflict', seq, file, message };
  }
}

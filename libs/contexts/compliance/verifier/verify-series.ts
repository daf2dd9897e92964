/** Verifies several `jsonl` exports as one stretch of one tenant's log. */
import type { LogEvent } from '#contract';
import type { Manifest } from './manifest.js';
import { manifestOf, verifyExport, type EventReader, type Fault, type Lines } from './verify-export.js';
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

export type SeriesVerification =
  | ({ readonly valid: true; readonly files: number; readonly events: number; readonly erased: number } & Range)
  | { readonly valid: false; readonly fault: SeriesFault };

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
  publicKey?: string,
  read?: EventReader,
): Promise<SeriesVerification> {
  const parts: Part[] = [];
  for (const file of files) {
    const manifest = await manifestOf(file.lines(), publicKey);
    if ('message' in manifest) return failed({ ...manifest, file: file.name });
    parts.push({ ...rangeOf(manifest), file });
  }
  parts.sort((a, b) => a.first_seq - b.first_seq || b.last_seq - a.last_seq);
  const filled = parts.filter(holdsEvents);
  const first = filled[0] ?? parts[0];
  if (!first) throw new Error('There is no export to verify.');

  const seams = new Seams();
  const misfit = strangerAmong(parts, first) ?? gapAmong(filled) ?? seams.expectAll(filled);
  if (misfit) return failed(misfit);

  let last: Pick<LogEvent, 'seq' | 'hash'> = { seq: first.first_seq - 1, hash: first.prev_hash };
  let erased = 0;
  for (const { file, ...range } of parts) {
    let conflict: SeriesFault | undefined;
    const result = await verifyExport(file.lines(), first.public_key, (event) => {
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
  return { valid: true, files: parts.length, events: last.seq - first.first_seq + 1, erased, ...whole };
}

function strangerAmong(
  parts: readonly Part[],
  { tenant_id, public_key, file: { name } }: Part,
): SeriesFault | undefined {
  for (const part of parts) {
    const file = part.file.name;
    if (part.tenant_id !== tenant_id) {
      const message = `It is of the tenant ${part.tenant_id}, and ${name} of ${tenant_id}. Verify each tenant's files apart.`;
      return { kind: 'tenant', file, message };
    }
    if (part.public_key !== public_key) {
      const message = `It is signed by the key ${part.public_key}, and ${name} by ${public_key}. A tenant has only one.`;
      return { kind: 'signature', file, message };
    }
  }
  return undefined;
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

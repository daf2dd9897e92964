/** Empties a spool into the log, in order. An entry goes only once the server has it, and the server takes none twice. */
import type { OutcomeReport } from '#contract';
// Not through `#contract`, which would load zod into every program that has a bundle.
import { MAX_UPLOADED_DECISIONS } from '../../contract/offline-limits.js';
import { GatehouseError, isTransient, type Http } from '../http.js';
import { bytesOf, timeOf, type Spool, type SpoolEntry } from './spool.js';

type Named = SpoolEntry & { readonly name: string };

const batchBytes = 512 << 10;
const timeout = 60_000;
/** For how long another key's report is left for that key. */
const foreignReportsKept = 86_400_000;

const statusOf = (error: unknown) => (error instanceof GatehouseError ? error.status : undefined);

/** The entry is at fault, and not the key or the server. A 404 or a 410 is about a report's decision. */
const isUnfit = (error: unknown, isReport: boolean): boolean =>
  [400, 413, 422, ...(isReport ? [404, 410] : [])].includes(statusOf(error) ?? 0);

/**
 * The first entries whose decisions can go in one request, before their reports. A report names the latest call that has its
 * id, so a batch ends before an id is used again.
 */
function nextBatch(spool: Spool, names: string[]): Named[] {
  const batch: Named[] = [];
  const reported = new Set<OutcomeReport['call_id']>();
  let bytes = 0;
  for (let [name] = names; name !== undefined && batch.length < MAX_UPLOADED_DECISIONS; [name] = names) {
    const entry = spool.read(name);
    if (!entry) spool.reject(name);
    else {
      const reusesId = 'decision' in entry && reported.has(entry.decision?.request?.call_id ?? '');
      const fits = (bytes += bytesOf(name)) <= batchBytes && entry.bundle.statement === batch[0]?.bundle.statement;
      if (batch.length > 0 && (reusesId || !fits)) break;
      if ('report' in entry) reported.add(entry.report?.call_id);
      batch.push({ ...entry, name });
    }
    names.shift();
  }
  return batch;
}

export class Upload {
  /** How many decisions were new to the server. */
  recorded = 0;

  constructor(
    private readonly http: Http,
    private readonly onProgress: () => void,
  ) {}

  /** Only the key that asked can report on a decision, so another key's reports are not sent. */
  async empty(spool: Spool, isOwn: (entry: SpoolEntry) => boolean): Promise<void> {
    for (const names = spool.names(); names.length > 0; this.onProgress()) {
      const batch = nextBatch(spool, names);
      await this.sendDecisions(
        spool,
        batch.filter((entry) => 'decision' in entry),
      );
      for (const entry of batch) {
        if (!('report' in entry)) continue;
        if (isOwn(entry)) await this.sendReport(entry.report);
        else if (Date.now() < timeOf(entry.name) + foreignReportsKept) continue;
        spool.remove(entry.name);
      }
    }
  }

  private async sendDecisions(spool: Spool, entries: Extract<Named, { decision: unknown }>[]): Promise<void> {
    const [first] = entries;
    if (!first) return;
    try {
      const body = { bundle: first.bundle, decisions: entries.map(({ decision }) => decision) };
      const { recorded } = await this.http.json<{ recorded?: unknown }>('POST', '/v1/offline-decisions', {
        body,
        timeout,
      });
      if (typeof recorded !== 'number')
        throw new GatehouseError(`${this.http.options.url} gave no receipt for the upload.`);
      this.recorded += recorded;
      for (const { name } of entries) spool.remove(name);
    } catch (error) {
      if (isTransient(error) || !isUnfit(error, false)) throw error;
      if (entries.length === 1) return spool.reject(first.name);
      for (const entry of entries) await this.sendDecisions(spool, [entry]);
    }
  }

  private async sendReport(body: OutcomeReport): Promise<void> {
    await this.http.json('POST', '/v1/outcomes', { body, timeout }).catch((error: unknown) => {
      if (!isUnfit(error, true)) throw error;
    });
  }
}

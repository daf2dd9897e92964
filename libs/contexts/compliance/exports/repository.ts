/** Queries on exports. */
import { sql } from 'kysely';
import { Refusal, type Export, type ExportFormat, type StoredExport } from '#contract';
import { progressOf, type Db } from '#platform';
import { inFleet } from '#tenancy';
import { holdsAny, type Decisions } from './exported-decisions.js';
import { exportJob } from './projection.js';

const extensions: Record<ExportFormat, string> = { jsonl: 'jsonl', csv: 'csv', ocsf: 'ocsf.jsonl' };

/** A key that is confined to a fleet sees the exports of that fleet alone. */
export const selectExports = (db: Db, fleet: string | null) =>
  db
    .selectFrom('exports')
    .selectAll()
    .select(progressOf(exportJob, sql`exports.id::text`).as('progress'))
    .where(inFleet(fleet));

export type ExportRow = Awaited<ReturnType<ReturnType<typeof selectExports>['executeTakeFirstOrThrow']>>;

export async function findExport(db: Db, id: string, fleet: string | null = null): Promise<ExportRow> {
  const row = await selectExports(db, fleet).where('id', '=', id).executeTakeFirst();
  if (!row) throw new Refusal('not-found', 'There is no such export.');
  return row;
}

/** The stored exports that erasing these decisions would withdraw. */
export async function withdrawnWith(db: Db, decisions: Decisions, onlyFleet: string | null): Promise<StoredExport[]> {
  const rows = await selectExports(db, onlyFleet)
    .where('status', '=', 'done')
    .where(holdsAny(decisions))
    .orderBy('seq', 'desc')
    .execute();
  return rows.map((row) => {
    const { id, filename, from, to, fleet } = toExport(row);
    return { id, filename, from, to, fleet };
  });
}

export function toExport(row: ExportRow, retentionWithdrawsAt?: Date): Export {
  const { id, format, fleet, first_seq, last_seq, requested_by, records, bytes, sha256, detail } = row;
  const created_at = row.created_at.toISOString();
  return {
    id,
    status: row.status === 'pending' && row.progress ? 'running' : row.status,
    progress: row.progress ?? (row.status === 'failed' ? 0 : 1),
    format,
    from: row.from_time?.toISOString() ?? null,
    to: row.to_time?.toISOString() ?? null,
    fleet,
    first_seq,
    last_seq,
    requested_by,
    created_at,
    finished_at: row.finished_at?.toISOString() ?? null,
    expires_at: row.expires_at?.toISOString() ?? null,
    retention_withdraws_at: retentionWithdrawsAt?.toISOString() ?? null,
    filename: `gatehouse-${created_at.slice(0, 10)}-${id.slice(-8)}.${extensions[format]}`,
    records,
    bytes,
    sha256,
    detail,
  };
}

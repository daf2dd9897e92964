/** Exports of the log. */
import { z } from 'zod';
import { Actor } from './events.js';
import { Time } from './lists.js';
import { StoredTime } from './stored-time.js';
import { FleetName } from './tenancy.js';

export const ExportFormat = z.enum(['jsonl', 'csv', 'ocsf']);
export type ExportFormat = z.infer<typeof ExportFormat>;

export const NewExport = z.strictObject({
  format: ExportFormat,
  from: StoredTime.nullish().describe('The first moment that counts.'),
  to: StoredTime.nullish().describe('The first moment that no longer counts.'),
  fleet: FleetName.optional().describe(
    'For `csv` and `ocsf`. A `jsonl` export is an unbroken chain, so it has every fleet.',
  ),
});
export type NewExport = z.infer<typeof NewExport>;

export const LastingStartQuery = NewExport.pick({ fleet: true });
export type LastingStartQuery = z.infer<typeof LastingStartQuery>;

export const LastingStart = z.object({
  needed: z.boolean().describe('Whether retention would withdraw an export of the whole log before it expires.'),
  from: Time.nullable().describe(
    'A start from which an export outlasts retention, if it is finished within the hour. Null if none is needed, or if retention is too short for any.',
  ),
});
export type LastingStart = z.infer<typeof LastingStart>;

export const Export = z.object({
  id: z.string(),
  status: z
    .enum(['pending', 'running', 'done', 'failed', 'withdrawn'])
    .describe(
      'The job ends as `done` or `failed`. A file is `withdrawn` when it expires or a decision that it holds is erased.',
    ),
  progress: z.number().describe('From 0 to 1.'),
  format: ExportFormat,
  from: Time.nullable(),
  to: Time.nullable(),
  fleet: z.string().nullable(),
  first_seq: z.int(),
  last_seq: z.int(),
  requested_by: Actor,
  created_at: Time,
  finished_at: Time.nullable(),
  expires_at: Time.nullable(),
  retention_withdraws_at: Time.nullable().describe(
    'When retention is due to erase a decision that the file holds, if that is before it expires.',
  ),
  filename: z.string(),
  records: z.int().nullable().describe('Events, or rows without the header.'),
  bytes: z.int().nullable(),
  sha256: z.string().nullable(),
  detail: z.string().nullable().describe('Why it failed or was withdrawn.'),
});
export type Export = z.infer<typeof Export>;

export const StoredExport = Export.pick({ id: true, filename: true, from: true, to: true, fleet: true });
export type StoredExport = z.infer<typeof StoredExport>;

/** What happens to an export. */
import { z } from 'zod';
import { Export } from '#contract';
import { defineEvent } from '#platform';

/** Its id is the export's. The range is fixed when it is asked for, so every run of the job covers the same events. */
export const exportRequested = defineEvent(
  'export.requested',
  Export.pick({ format: true, from: true, to: true, fleet: true, first_seq: true, last_seq: true }),
);

const OfExport = z.object({ export_id: z.string(), fleet: z.string().nullable() });

const Written = z.object({ file_id: z.string(), records: z.int(), bytes: z.int(), sha256: z.string() });
export type Written = z.infer<typeof Written>;

/** `kept_for` is in seconds from this event's time. */
export const exportCompleted = defineEvent(
  'export.completed',
  OfExport.extend({ ...Written.shape, kept_for: z.int() }),
);

export const exportFailed = defineEvent('export.failed', OfExport);

export const exportDownloaded = defineEvent('export.downloaded', OfExport);

export const exportExpired = defineEvent('export.expired', OfExport);

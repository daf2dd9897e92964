/** What happens to an export. */
import type { ExportFormat } from '#contract';
import { defineEvent } from '#platform';

interface Requested {
  format: ExportFormat;
  from: string | null;
  to: string | null;
  fleet: string | null;
  /** Fixed when it is asked for, so every run of the job covers the same events. */
  first_seq: number;
  last_seq: number;
}

interface About {
  export_id: string;
  fleet: string | null;
}

export interface Written {
  file_id: string;
  records: number;
  bytes: number;
  sha256: string;
}

/** Its id is the export's. */
export const exportRequested = defineEvent<Requested>('export.requested', { version: 1 });

/** `kept_for` is in seconds from this event's time. */
export const exportCompleted = defineEvent<About & Written & { kept_for: number }>('export.completed', { version: 1 });

export const exportFailed = defineEvent<About>('export.failed', { version: 1 });

export const exportDownloaded = defineEvent<About>('export.downloaded', { version: 1 });

export const exportExpired = defineEvent<About>('export.expired', { version: 1 });

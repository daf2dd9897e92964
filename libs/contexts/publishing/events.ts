/** What happens to a tenant's policy. */
import type { Evidence } from '#contract';
import { defineEvent, storeFormat } from '#platform';

/** A document as the log holds it: each file as the digests of its parts, in order. */
export interface StoredDocument {
  source: string;
  files: { name: string; parts: string[] }[];
}

export interface PublishedPolicy extends StoredDocument {
  revision: number;
  /** Null for the organisation's layer. */
  fleet: string | null;
  comment: string | null;
  evidence: Evidence;
  restores?: number;
  suggestions?: string[];
}

/** What a document means is up to the version that reads it, so no older one may serve it. */
export const policyPublished = defineEvent<PublishedPolicy>('policy.published', {
  version: 1,
  changesEpoch: true,
  format: () => storeFormat,
});

/** Part of a file, stored once however many revisions name it. `digest` is the SHA-256 of `text`. */
export const filePartStored = defineEvent<{ fleet: string | null; digest: string; text: string }>(
  'policy.file_part_stored',
  { version: 1 },
);

/** What happens to a tenant's policy. */
import { z } from 'zod';
import { Revision } from '#contract';
import { defineEvent, storeFormat } from '#platform';

/** A document as the log holds it: each file as the digests of its parts, in order. */
export const StoredDocument = z.object({
  source: z.string(),
  files: z.array(z.object({ name: z.string(), parts: z.array(z.string()) })),
});
export type StoredDocument = z.infer<typeof StoredDocument>;

const PublishedPolicy = Revision.omit({ author: true, published_at: true }).extend(StoredDocument.shape);
export type PublishedPolicy = z.infer<typeof PublishedPolicy>;

/** What a document means is up to the version that reads it, so no older one may serve it. */
export const policyPublished = defineEvent('policy.published', PublishedPolicy, {
  changesEpoch: true,
  format: () => storeFormat,
});

/** Part of a file, stored once however many revisions name it. `digest` is the SHA-256 of `text`. */
const FilePart = z.object({ fleet: z.string().nullable(), digest: z.string(), text: z.string() });
export const filePartStored = defineEvent('policy.file_part_stored', FilePart);

/** The first line of a `jsonl` export: what the file holds, signed. */
import { z } from 'zod';
import { Checkpoint, LogEvent, Succession, Time } from '#contract';

export const manifestVersion = 1;

export const Manifest = z.object({
  kind: z.literal('gatehouse.export'),
  version: z.literal(manifestVersion),
  export_id: z.string(),
  tenant_id: z.string(),
  created_at: Time,
  from: Time.nullable(),
  to: Time.nullable(),
  first_seq: z.int(),
  last_seq: z.int(),
  /** Of the event before the first. */
  prev_hash: z.string(),
  last_hash: z.string(),
  /** Hashes from along the way, which place a change that was covered up by hashing the rest again. */
  waypoints: z.array(z.object({ seq: z.int(), hash: z.string() })),
  /** The newest in the range: it shows a log that was rewritten before it was exported. */
  checkpoint: Checkpoint.nullable(),
  /** The erasures that reach into the range from beyond its end. */
  later_erasures: z.array(LogEvent),
  public_key: z.string(),
  /** Once the root key has been rotated: from the first key to `public_key`. */
  succession: z.array(Succession).optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export const ManifestLine = z.strictObject({ manifest: Manifest, signature: z.string() });
export type ManifestLine = z.infer<typeof ManifestLine>;

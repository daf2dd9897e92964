/** What a tenant's log records of the installation's root keys. */
import { z } from 'zod';
import { defineEvent } from '#platform';

const Rotated = z.object({
  number: z.int(),
  started_at: z.string(),
  /** The tenant's signing keys, and the previous one's signature on their succession. */
  previous_key: z.string(),
  public_key: z.string(),
  signature: z.string(),
});

/** Every process writes with the new key by now. A context that stores encrypted tokens reacts by encrypting them again. */
export const rootKeyRotated = defineEvent('root_key.rotated', Rotated, { format: () => 2 });

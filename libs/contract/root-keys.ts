/** The installation's root keys, as the operator sees them. No key itself ever leaves the server. */
import { z } from 'zod';
import { Time } from './lists.js';

export const RootKeyState = z.object({
  number: z.int().describe('The first is 1.'),
  state: z
    .enum(['retired', 'current', 'waiting'])
    .describe('A key waits while its rotation is under way, or was cut short.'),
  started_at: Time.nullable().describe('Null for the first, and for one that waits.'),
  retired_at: Time.nullable(),
});
export type RootKeyState = z.infer<typeof RootKeyState>;

export const Rotation = z.object({
  number: z.int().describe('Of the new root key.'),
  tenants: z.int().describe('Those whose log records the rotation, and whose tokens were encrypted again.'),
  pending_tenants: z.array(z.string()).describe('Those that could not be reached. A scheduled job sees to them.'),
});
export type Rotation = z.infer<typeof Rotation>;

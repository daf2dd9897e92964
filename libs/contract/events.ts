/** An entry of a tenant's log, exactly as it is hashed, served and exported. */
import { z } from 'zod';
import { PageQuery, Time } from './lists.js';

export const Actor = z.object({
  type: z.enum(['agent', 'person', 'operator', 'system']),
  id: z.string().describe("The key's name, which outlives a rotation."),
  key_id: z.string().nullable(),
  via: z.string().describe('`api`, `console`, `slack`, `telegram` or `system`.'),
});
export type Actor = z.infer<typeof Actor>;

export const LogEvent = z.object({
  seq: z.int(),
  id: z.string(),
  type: z.string(),
  version: z.int(),
  at: Time,
  actor: Actor,
  data: z.unknown().describe('Null once it has been erased.'),
  salt: z.string().nullable(),
  digest: z.string(),
  prev_hash: z.string(),
  hash: z.string(),
});
export type LogEvent = z.infer<typeof LogEvent>;

export const EventQuery = PageQuery.extend({
  type: z
    .string()
    .regex(/^[a-z_.]{1,64}$/)
    .optional()
    .describe('One type, such as `decision.made`, or a family, such as `approval`.'),
  order: z.enum(['asc', 'desc']).default('asc'),
});
export type EventQuery = z.infer<typeof EventQuery>;

/** What the log says of its own losses. */
import { z } from 'zod';
import { defineEvent } from '../event-log/registry.js';

const LostEvent = z.object({ seq: z.int(), id: z.string(), type: z.string(), at: z.string() });

const Loss = z.object({
  /** The run of Postgres that had the events. It tells one loss from another. */
  server: z.string(),
  /** `unknown`: the database was promoted or restored, and nothing shows what it should hold. */
  lost: z.enum(['events', 'restrictions', 'unknown']),
  /** The newest event that is known to be lost, and the newest such restriction. */
  last_event: LostEvent.optional(),
  last_restriction: LostEvent.optional(),
});
export type Loss = z.infer<typeof Loss>;

export const eventsLost = defineEvent('log.events_lost', Loss);

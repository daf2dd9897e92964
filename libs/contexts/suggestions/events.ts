/** What happens to suggestions. These events are for ever, so none of them holds the text of a command. */
import { z } from 'zod';
import { defineEvent } from '#platform';

const fleet = z.string().nullable();

/** Its id is the run's. `fleet` is that of the key which asked; a run always mines the whole tenant. */
export const miningRequested = defineEvent('suggestions.requested', z.object({ fleet }));

/** Ends every run that was asked for up to `through_seq`, the last event that it read. */
const Ended = z.object({ through_seq: z.int(), status: z.enum(['done', 'failed']) });
export const miningEnded = defineEvent('suggestions.mined', Ended);

export const suggestionDismissed = defineEvent('suggestions.dismissed', z.object({ suggestion_id: z.string(), fleet }));

/** What happens to suggestions. These events are for ever, so none of them holds the text of a command. */
import { defineEvent } from '#platform';

/** Its id is the run's. `fleet` is that of the key which asked; a run always mines the whole tenant. */
export const miningRequested = defineEvent<{ fleet: string | null }>('suggestions.requested', { version: 1 });

/** Ends every run that was asked for up to `through_seq`, the last event that it read. */
export const miningEnded = defineEvent<{ through_seq: number; status: 'done' | 'failed' }>('suggestions.mined', {
  version: 1,
});

export const suggestionDismissed = defineEvent<{ suggestion_id: string; fleet: string | null }>(
  'suggestions.dismissed',
  { version: 1 },
);

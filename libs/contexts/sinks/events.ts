/** What people do to a sink. A delivery appends nothing, or a receiver that fails now and then would keep itself busy for ever. */
import { z } from 'zod';
import { Sink, Time } from '#contract';
import { defineEvent } from '#platform';

const Shown = Sink.pick({ name: true, target: true, options: true });

/** Its id is the sink's. */
export const sinkCreated = defineEvent(
  'sink.created',
  Shown.extend({ kind: Sink.shape.kind, format: Sink.shape.format, first_seq: z.int() }),
  // A worker of the first release would erase what the sink has not taken, with no warning.
  { format: () => 2 },
);

const OfSink = z.object({ sink_id: z.string() });

/** `changed` names the settings that got a new value, the secret ones too. */
export const sinkChanged = defineEvent('sink.changed', OfSink.extend({ ...Shown.shape, changed: z.array(z.string()) }));

export const sinkPaused = defineEvent('sink.paused', OfSink);

export const sinkResumed = defineEvent('sink.resumed', OfSink);

export const sinkRemoved = defineEvent('sink.removed', OfSink.extend({ delivered_seq: z.int() }));

export const retentionWarned = defineEvent(
  'sink.retention_warned',
  OfSink.extend({ delivered_seq: z.int(), erases_at: Time }),
);

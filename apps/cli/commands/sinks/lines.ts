/** A sink in a terminal. */
import { visibleLine, type Sink } from '#contract';
import { aligned, type Columns } from '../../output.js';

const lagText = ({ lag_events, lag_seconds }: Sink) =>
  lag_events === 0 ? 'none' : `${lag_events} event(s), ${Math.round(lag_seconds)} s`;

const retentionText = ({ retention_erases_at: time }: Sink) =>
  time && `Retention erases decisions that it has not taken from ${time}.`;

const rejectedText = ({ rejected }: Sink) => (rejected > 0 ? `${rejected} record(s) were rejected.` : null);

export const columns: Columns<Sink> = {
  ID: 'id',
  KIND: 'kind',
  NAME: 'name',
  TARGET: 'target',
  FORMAT: 'format',
  STATE: 'state',
  LAG: lagText,
  PROBLEM: (sink) => [sink.last_error, retentionText(sink), rejectedText(sink)].filter(Boolean).join(' '),
};

export function sinkText(sink: Sink): string {
  const { index, sourcetype, region, object_lock: lock, segment_seconds } = sink.options;
  const facts = {
    Name: sink.name,
    Kind: sink.kind,
    Target: sink.target,
    Format: sink.format,
    Index: index,
    Sourcetype: sourcetype,
    Region: region,
    'Object Lock': lock && `${lock.mode}, for ${lock.days} day(s)`,
    Segments: segment_seconds && `every ${segment_seconds} s`,
    State: sink.state,
    'Next event': String(sink.delivered_seq + 1),
    Lag: lagText(sink),
    'Last success': sink.last_success_at,
    'Last error': sink.last_error,
    'Failing since': sink.failing_since,
    'Next attempt': sink.next_attempt_at,
    Rejected: sink.last_rejection && `${sink.rejected} in all. ${sink.last_rejection}`,
    Warning: retentionText(sink),
  };
  return aligned(Object.entries(facts).flatMap(([name, value]) => (value ? [[name, visibleLine(value)]] : [])));
}

/** How a sink stands: its state, its lag, and what is wrong. */
import type { Sink } from '#client';
import { Text } from '../actions/text.js';
import { count, duration, moment } from '../design/format.js';
import { Badge } from '../design/surfaces.js';
import { When } from '../design/time.js';

export const stateBadges = {
  starting: <Badge>Starting</Badge>,
  working: <Badge tone="allow">Working</Badge>,
  failing: <Badge tone="deny">Failing</Badge>,
  paused: <Badge tone="ask">Paused</Badge>,
};

export const lagText = ({ lag_events, lag_seconds }: Sink): string =>
  lag_events === 0 ? 'None' : `${count(lag_events, 'event')}, ${duration(lag_seconds)}`;

export function Problems({ sink }: { sink: Sink }) {
  const { last_error, failing_since, rejected, last_rejection, retention_erases_at } = sink;
  return (
    <>
      {last_error && failing_since && (
        <p>
          <Text>{last_error}</Text>{' '}
          <span className="faint">
            First failed <When time={failing_since} />.
          </span>
        </p>
      )}
      {last_rejection && (
        <p>
          {count(rejected, 'record')} rejected in all. <Text>{last_rejection}</Text>
        </p>
      )}
      {retention_erases_at && (
        <p>
          <strong>Retention starts to erase decisions that it has not taken on {moment(retention_erases_at)}.</strong>
        </p>
      )}
    </>
  );
}

/** Retention's warning about the sinks that it is overtaking. */
import type { SinkBehind } from '#client';
import { Text } from '../actions/text.js';
import { count, moment } from '../design/format.js';
import { Notice } from '../design/surfaces.js';

export function SinksBehind({ sinks }: { sinks: readonly SinkBehind[] }) {
  return sinks.map(({ id, name, due, erases_at }) => (
    <Notice key={id} tone="ask">
      The sink <Text>{name}</Text> has not taken{' '}
      {due > 0 ? `${count(due, 'decision')} past the cut-off` : 'decisions that will soon be past the cut-off'}. Unless
      it catches up, erasing them starts on {moment(erases_at)}.
    </Notice>
  ));
}

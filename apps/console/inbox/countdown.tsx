/** The time left until an unanswered approval is denied. */
import { Timer } from 'lucide-react';
import { duration, moment } from '../design/format.js';
import { Badge } from '../design/surfaces.js';
import { useNow } from '../design/time.js';

export function Countdown({ until }: { until: string }) {
  const left = Math.max(0, Math.ceil((Date.parse(until) - useNow(1000)) / 1000));
  const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, '0')}`;
  return (
    <Badge tone={left <= 60 ? 'deny' : 'neutral'} icon={Timer}>
      <time role="timer" dateTime={until} title={`Denied at ${moment(until)}, unless it is answered`}>
        {left < 3600 ? clock : duration(left)} left
      </time>
    </Badge>
  );
}

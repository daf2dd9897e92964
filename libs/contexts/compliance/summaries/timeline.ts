/** Divides a span of time into the points of a chart. */
import { Interval, Refusal } from '#contract';

export interface Timeline {
  readonly interval: Interval;
  /** Milliseconds, as is `step`. */
  readonly start: number;
  readonly step: number;
  readonly points: number;
}

const steps: Record<Interval, number> = { minute: 60_000, hour: 3_600_000, day: 86_400_000, week: 604_800_000 };
const monday = Date.UTC(2001, 0, 1);
const preferredPoints = 200;
const mostPoints = 5000;

function divide(from: number, to: number, interval: Interval): Timeline {
  const step = steps[interval];
  const start = monday + Math.floor((from - monday) / step) * step;
  return { interval, start, step, points: Math.ceil((to - start) / step) };
}

export function timelineOf(from: number, to: number, asked?: Interval): Timeline {
  const interval = asked ?? Interval.options.find((each) => divide(from, to, each).points <= preferredPoints) ?? 'week';
  const timeline = divide(from, to, interval);
  if (timeline.points <= mostPoints) return timeline;
  throw new Refusal(
    'invalid',
    `By the ${interval} this span has ${timeline.points} points, and the limit is ${mostPoints}. Shorten it, or take a longer interval.`,
  );
}

/** Times that keep themselves current. */
import { useEffect, useState } from 'react';
import { moment, relative } from './format.js';

export function useNow(everyMilliseconds: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMilliseconds);
    return () => clearInterval(timer);
  }, [everyMilliseconds]);
  return now;
}

export function When({ time }: { time: string }) {
  return (
    <time dateTime={time} title={moment(time)}>
      {relative(time, useNow(10_000))}
    </time>
  );
}

const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'long' });

/** With its zone, which tells apart the two runs of an hour that the clocks repeat. */
export function ExactTime({ time }: { time: string }) {
  return (
    <time dateTime={time} className="two-lines">
      <span>{clock.format(new Date(time))}</span> <span className="faint">{days.format(new Date(time))}</span>
    </time>
  );
}

/** False for a moment after a control appears, so that a press meant for what was there before does not reach it. */
export function useArmed(afterMilliseconds: number): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), afterMilliseconds);
    return () => clearTimeout(timer);
  }, [afterMilliseconds]);
  return armed;
}

/** `value`, once it has stopped changing for a while. */
export function useDebounced<Value>(value: Value, milliseconds: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

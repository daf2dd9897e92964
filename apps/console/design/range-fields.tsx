/** The two ends of a range of time. Each says which moment it stands for, so nothing that is typed is ignored. */
import './controls.css';
import { useId, useRef, useState } from 'react';
import { fromTyped, isTime, rangeProblem, toTyped, unfinished, type Range, type TypedTime } from './local-time.js';
import { Notice } from './surfaces.js';
import { moment } from './format.js';

const ends = {
  from: { label: 'From', open: 'Empty for the start.', at: 'Starts at' },
  to: { label: 'To', open: 'Empty for now.', at: 'Ends before' },
};

interface TimeFieldProps {
  end: keyof Range;
  value: string;
  onChange: (value: string) => void;
}

/** Two inputs, because a `datetime-local` has no value at all until its time is filled in. */
function TimeField({ end, value, onChange }: TimeFieldProps) {
  const id = useId();
  const inputs = useRef<HTMLDivElement>(null);
  const [own, setOwn] = useState({ value, typed: toTyped(value) });
  const typed = own.value === value ? own.typed : toTyped(value);
  const { label, open, at } = ends[end];

  function report(next: TypedTime) {
    const halfTyped = [...(inputs.current?.querySelectorAll('input') ?? [])].some(({ validity }) => validity.badInput);
    const untouched = next === typed && value !== unfinished;
    const meant = halfTyped ? unfinished : untouched ? value : fromTyped(next, end);
    setOwn({ value: meant, typed: next });
    if (meant !== value) onChange(meant);
  }
  const bound = (part: keyof TypedTime) => ({
    type: part,
    value: typed[part],
    'aria-describedby': `${id}-hint`,
    onChange: ({ target }: { target: HTMLInputElement }) => report({ ...typed, [part]: target.value }),
    // An input that is half typed fires no change.
    onKeyUp: () => report(typed),
  });
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div ref={inputs} className="time-field">
        <input id={id} max="9998-12-31" {...bound('date')} />
        <input aria-label={`${label}, time of day`} {...bound('time')} />
      </div>
      <p id={`${id}-hint`} className="faint">
        {isTime(value) ? `${at} ${moment(value)}.` : `${open} The time of day is optional.`}
      </p>
    </div>
  );
}

/** Whoever uses it must send nothing while there is a `rangeProblem`. */
export function RangeFields({ value, onChange }: { value: Range; onChange: (change: Partial<Range>) => void }) {
  const problem = rangeProblem(value);
  return (
    <div className="stack tight">
      <div className="fields range-fields">
        <TimeField end="from" value={value.from} onChange={(from) => onChange({ from })} />
        <TimeField end="to" value={value.to} onChange={(to) => onChange({ to })} />
      </div>
      {problem && <Notice tone="ask">{problem}</Notice>}
    </div>
  );
}

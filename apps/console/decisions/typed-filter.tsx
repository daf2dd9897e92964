/** A filter that is typed. */
import { useEffect, useEffectEvent, useState, type ComponentProps } from 'react';
import { TextField } from '../design/fields.js';
import { useDebounced } from '../design/time.js';

/** Passes its text on once the typing pauses, and follows a value that changes from outside. */
export function TypedFilter({ value, onChange, ...field }: ComponentProps<typeof TextField>) {
  const [typed, setTyped] = useState(value);
  const [passed, setPassed] = useState(value);
  const settled = useDebounced(typed, 300);
  const pass = useEffectEvent((text: string) => {
    setPassed(text);
    if (text !== value) onChange(text);
  });
  const follow = useEffectEvent((text: string) => {
    if (text !== passed) setTyped(text);
  });
  useEffect(() => pass(settled), [settled]);
  useEffect(() => follow(value), [value]);
  return <TextField type="search" {...field} maxLength={256} value={typed} onChange={setTyped} />;
}

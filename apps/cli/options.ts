/** Reads the values of options: numbers, lists and times. */
import { InvalidArgumentError } from 'commander';
import { secondsOf } from '#contract';

/** `expected` completes "Expected …". */
export const numberWhere =
  (isValid: (value: number, text: string) => boolean, expected: string) =>
  (text: string): number => {
    if (isValid(Number(text), text)) return Number(text);
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };

export const wholeNumber = numberWhere((_, text) => /^\d{1,9}$/.test(text), 'a whole number');
export const days = numberWhere((value) => value > 0, 'a number of days above 0');
export const seconds = numberWhere(
  (value) => value > 0 && value < Infinity,
  'a number of seconds above zero, such as 60',
);

export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** Repeated, or with commas. An option that took several words would swallow the file that follows it. */
export const someOf =
  (choices: readonly string[], separator = ',') =>
  (text: string, earlier: string[] = []): string[] => {
    const given = text.split(',').map((word) => word.trim());
    if (given.every((word) => choices.includes(word))) return [...earlier, ...given];
    throw new InvalidArgumentError(`Expected one or more of ${choices.join(separator)}.`);
  };

/** An RFC 3339 time, a date, or a span such as `90m` or `30d`. */
function timeOf(text: string, direction: 1 | -1): string {
  const span = /^\d{1,6}[smhdw]$/.test(text.trim()) ? secondsOf(text) : undefined;
  const time =
    span !== undefined ? Date.now() + direction * span * 1000 : /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError(
      'Expected a time such as 2027-01-31T12:00:00Z, a date, or a span such as 90m, 12h or 30d.',
    );
  return new Date(time).toISOString();
}

export const futureTime = (text: string): string => timeOf(text, 1);
export const pastTime = (text: string): string => timeOf(text, -1);

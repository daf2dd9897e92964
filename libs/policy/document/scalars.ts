/** The shapes of single values. Each reads what its author meant, whichever version of YAML they had in mind. */
import { secondsOf, spanText } from '#contract';
import { quote, type Place, type Written } from '../problem.js';
import { nearest } from './nearest.js';
import { wrongType, type JsonSchema, type Shape } from './shape.js';
import { isNull, type Scalar } from './yaml.js';

/** A value, or what to write instead. */
type Parsed<T> = Omit<Written<T>, keyof Place> | { readonly write: string };

function scalar<T>(schema: JsonSchema, expected: string, parse: (node: Scalar) => Parsed<T> | undefined) {
  const shape: Shape<Written<T>> = {
    schema,
    read(node, path, reading) {
      const parsed = node.kind === 'scalar' ? parse(node) : undefined;
      if (parsed && 'value' in parsed) return { path, line: node.line, ...parsed };
      return wrongType(node, path, reading, parsed?.write ?? expected);
    },
  };
  return shape;
}

export function truthOf(text: string): boolean | undefined {
  if (/^(true|yes|on)$/i.test(text.trim())) return true;
  return /^(false|no|off)$/i.test(text.trim()) ? false : undefined;
}

export const flag = scalar({ type: 'boolean' }, 'true or false', ({ text }) => {
  const value = truthOf(text);
  return value === undefined ? undefined : { value };
});

/** One of some words. `booleans` says which of them a bare `off`, `no` or `false` and their opposites stand for. */
export function choice<const T extends string>(words: readonly T[], booleans: { true?: T; false?: T } = {}) {
  const expected = `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;
  const schema = { enum: [...words, ...Object.keys(booleans).map((name) => name === 'true')] };
  return scalar<T>(schema, expected, ({ text, bare }) => {
    const truth = bare ? truthOf(text) : undefined;
    const value =
      words.find((word) => word === text.trim().toLowerCase()) ??
      (truth === undefined ? undefined : booleans[`${truth}`]);
    if (value !== undefined) return { value };
    const likely = nearest(text, words);
    return likely ? { write: `${expected} (did you mean "${likely}"?)` } : undefined;
  });
}

export function wholeNumber(minimum: number, maximum: number, unit?: string) {
  const expected = `a whole number${unit ? ` of ${unit}` : ''} from ${minimum} to ${maximum}`;
  return scalar({ type: 'integer', minimum, maximum }, expected, ({ text }) => {
    const value = /^\+?\d[\d_]*(\.0+)?$/.test(text.trim()) ? Number(text.replaceAll('_', '')) : NaN;
    return value >= minimum && value <= maximum ? { value } : undefined;
  });
}

/** Its value is in seconds. */
export const duration = (longest: number) =>
  scalar({ type: ['string', 'integer'] }, `a span such as 90m or 8h, up to ${spanText(longest)}`, ({ text }) => {
    const value = secondsOf(text);
    return value && value <= longest ? { value } : undefined;
  });

/** As `duration`, and 0 for `off`. */
export const durationOrOff = (longest: number) =>
  scalar(
    { type: ['string', 'integer', 'boolean'] },
    `a span such as 90m or 8h, up to ${spanText(longest)}, or off`,
    ({ text }) => {
      const value = truthOf(text) === false ? 0 : secondsOf(text);
      return value !== undefined && value <= longest ? { value } : undefined;
    },
  );

export const positiveNumber = scalar({ type: 'number', exclusiveMinimum: 0 }, 'a number above 0', ({ text }) =>
  /^\d{0,6}\.?\d{1,6}$/.test(text.trim()) && Number(text) > 0 ? { value: Number(text) } : undefined,
);

/** Text of a fixed form, such as a size. */
export const formatted = (pattern: RegExp, expected: string) =>
  scalar({ type: 'string', pattern: pattern.source }, expected, ({ text }) =>
    pattern.test(text.trim()) ? { value: text.trim() } : undefined,
  );

/** Text in which spaces count, and that may be empty. */
export const exactText = scalar({ type: 'string' }, 'text in quotes', (node) =>
  isNull(node) ? undefined : { value: node.text },
);

const MAX_TEXT_LENGTH = 4096;

function parseText(node: Scalar): Parsed<string> | undefined {
  const value = node.text.trim();
  // In a list of folders a bare ~ is the home folder, not YAML's null.
  if (value === '' || (isNull(node) && value !== '~')) return { write: 'a value, or remove the entry' };
  if (value.length > MAX_TEXT_LENGTH) return { write: `at most ${MAX_TEXT_LENGTH} characters` };
  if (node.bare && /^[“”‘’„«]/.test(value)) return { write: 'it in straight quotes: YAML keeps curly ones as text' };
  if (/[\u00a0\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\0]/.test(value)) {
    return { write: 'it without the invisible character, or with a plain space' };
  }
  return node.text.endsWith(' ') ? { value, endsInSpace: true } : { value };
}

export const text = scalar({ type: 'string', minLength: 1 }, 'text, in quotes if it holds ": " or brackets', (node) =>
  node.bare && /^([-+]?\d+(\.\d+)?|true|false)$/i.test(node.text)
    ? { write: `text; YAML does not read it as text unless it is in quotes: ${quote(node.text)}` }
    : parseText(node),
);

/** A sentence or two, however its lines are folded. */
export const shortText = (maxLength: number) =>
  scalar({ type: 'string', minLength: 1, maxLength }, `text of at most ${maxLength} characters`, (node) => {
    const value = node.text.trim().replace(/\s+/g, ' ');
    return isNull(node) || value === '' || value.length > maxLength ? undefined : { value };
  });

export const expression = scalar(
  { type: 'string', minLength: 1 },
  'a condition, in quotes if it starts with ! or holds ": "',
  (node) =>
    isNull(node) || node.text.trim() === '' ? undefined : { value: node.text.trimEnd(), spelling: node.spelling },
);

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(Z|[+-]\d\d:?\d\d))?$/i;

/** A date alone is the start of that day in UTC. The value is in the one form that every JavaScript engine reads. */
export const time = scalar(
  { type: 'string' },
  'a date, or a time with its zone, such as 2027-01-04T09:00:00Z',
  ({ text }) => {
    const [, day, clock = '00:00:00', zone = 'Z'] = TIME.exec(text.trim()) ?? [];
    const value = `${day}T${clock}${zone.toUpperCase().replace(/(\d\d)(\d\d)/, '$1:$2')}`;
    // February 30 would be read as a day in March.
    return !Number.isNaN(Date.parse(value)) && new Date(`${day}`).toISOString().startsWith(`${day}`)
      ? { value }
      : undefined;
  },
);

/** Digits stay as written: a Discord id has more of them than a number can hold. */
export const identifier = scalar({ type: ['string', 'integer'] }, 'an id, such as "123456789"', (node) => {
  if (/^\d+(\.\d+)?e\+\d+$/i.test(node.text)) return { write: 'every digit of the id: this one has been rounded' };
  if (node.bare && /^(true|false)$/i.test(node.text)) return undefined;
  return parseText(node);
});

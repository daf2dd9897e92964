/** Turns a schema's complaints into one refusal that names each field. */
import type { z } from 'zod';
import { Refusal } from './refusal.js';

const shown = 20;

const units: Readonly<Record<string, string>> = { string: ' characters', array: ' items' };

const kinds: Readonly<Record<string, string>> = {
  int: 'a whole number',
  number: 'a number',
  string: 'text',
  boolean: 'true or false',
};

const formats: Readonly<Record<string, string>> = {
  guid: 'an id such as 019b5a1e-7c3f-7d42-9a51-3f0c2b8e6d17',
  datetime: 'a date and time such as 2026-01-31T09:00:00Z',
  url: 'a URL such as https://example.com/',
};

const mustBe = (what: string | undefined) => what && `must be ${what}`;
const quoted = (values: readonly unknown[]) => values.map((value) => JSON.stringify(value)).join(', ');
const oneOf = (values: readonly unknown[]) => `${values.length > 1 ? 'one of ' : ''}${quoted(values)}`;

/** These messages reach forms, where zod's "expected int, received number" helps nobody. A schema's own words come first. */
function plainly(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined && issue.path?.length ? 'is required' : mustBe(kinds[issue.expected]);
    case 'invalid_format':
      return mustBe(formats[issue.format]);
    case 'invalid_value':
      return mustBe(oneOf(issue.values));
    case 'invalid_union':
      return Array.isArray(issue.options) ? mustBe(oneOf(issue.options)) : undefined;
    case 'too_small': {
      const unit = units[issue.origin];
      if (unit && issue.minimum === 1) return 'must not be empty';
      return `must ${unit ? 'have' : 'be'} ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${unit ?? ''}`;
    }
    case 'too_big': {
      const unit = units[issue.origin];
      return `must ${unit ? 'have' : 'be'} ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${unit ?? ''}`;
    }
    default:
      return undefined;
  }
}

export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  // Options slow every parse down, so only what has failed is parsed again for its wording.
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { error = result.error } = schema.safeParse(value, { error: plainly });
  const errors = error.issues
    .slice(0, shown)
    .map((issue) => ({ path: issue.path.join('.'), message: issue.message.slice(0, 500) }));
  throw new Refusal('invalid', errors.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join('; '), {
    errors,
  });
}

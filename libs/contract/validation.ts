/** Turns a schema's complaints into one refusal that names each field. */
import type { z } from 'zod';
import { Refusal } from './problems.js';

const shown = 20;

const units: Readonly<Record<string, string>> = { string: ' characters', array: ' items' };

/** zod words a bound as "Too small: expected string to have >=1 characters", and these messages reach forms. */
function plainly(issue: z.core.$ZodIssue): string {
  if (issue.code === 'too_small' && issue.message.startsWith('Too small')) {
    const unit = units[issue.origin];
    if (unit && issue.minimum === 1) return 'must not be empty';
    return `must ${unit ? 'have' : 'be'} ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${unit ?? ''}`;
  }
  if (issue.code === 'too_big' && issue.message.startsWith('Too big')) {
    const unit = units[issue.origin];
    return `must ${unit ? 'have' : 'be'} ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${unit ?? ''}`;
  }
  return issue.message.slice(0, 500);
}

export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const errors = result.error.issues
    .slice(0, shown)
    .map((issue) => ({ path: issue.path.join('.'), message: plainly(issue) }));
  throw new Refusal('invalid', errors.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join('; '), {
    errors,
  });
}

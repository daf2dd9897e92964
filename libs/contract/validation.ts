/** Turns a schema's complaints into one refusal that names each field. */
import type { z } from 'zod';
import { Refusal } from './problems.js';

const shown = 20;

export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const errors = result.error.issues
    .slice(0, shown)
    .map(({ path, message }) => ({ path: path.join('.'), message: message.slice(0, 500) }));
  throw new Refusal('invalid', errors.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join('; '), {
    errors,
  });
}

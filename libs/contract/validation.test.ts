import { expect, test } from 'vitest';
import { z } from 'zod';
import { validated } from './validation.js';

test.each([
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(3), 'four', 'must have at most 3 characters'],
  [z.array(z.number()).min(2), [1], 'must have at least 2 items'],
  [z.number().positive(), 0, 'must be more than 0'],
  [z.number().max(60), 61, 'must be at most 60'],
  [z.string().min(1, 'name somebody'), '', 'name somebody'],
  [z.int().nullable(), 1.5, 'must be a whole number'],
  [z.coerce.number().int(), 'many', 'must be a number'],
  [z.string(), undefined, 'is required'],
  [z.boolean(), 'yes', 'must be true or false'],
  [z.enum(['csv', 'ocsf']), 'xls', 'must be one of "csv", "ocsf"'],
  [z.iso.datetime(), 'noon', 'must be a date and time such as'],
  [z.guid(), '12', 'must be an id such as'],
  [z.int('count the days'), 1.5, 'count the days'],
])('a complaint is told in plain words, unless its schema has its own: %#', (field, value, message) => {
  expect(() => validated(z.object({ field }), { field: value })).toThrow(`field: ${message}`);
});

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isFile, isFolder } from './kinds.js';

test.each([
  ['a file', import.meta.filename, true, false],
  ['a folder', import.meta.dirname, false, true],
  ['a missing name', join(import.meta.dirname, 'missing'), false, false],
  ['a path through a file', join(import.meta.filename, 'below'), false, false],
])('tells what %s is', (_, path, file, folder) => {
  expect([isFile(path), isFolder(path)]).toEqual([file, folder]);
});

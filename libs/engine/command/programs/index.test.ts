import { expect, test } from 'vitest';
import { nameList } from '../name-lists.js';
import { programs } from './index.js';

test('no program is defined twice, since the later definition would silently hide the earlier', () => {
  const names = programs.filter(({ shells }) => !shells).flatMap((program) => nameList(program.names ?? ''));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

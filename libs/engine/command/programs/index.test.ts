import { expect, test } from 'vitest';
import { nameList } from '../name-lists.js';
import { programs } from './index.js';

test('no program is defined twice for one shell, since the later definition would silently hide the earlier', () => {
  const names = programs.flatMap(({ names = '', shells = ['any'] }) =>
    shells.flatMap((shell) => nameList(names).map((name) => `${name} in ${shell} shell`)),
  );
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

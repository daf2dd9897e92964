import { expect, test } from 'vitest';
import { dialectPrograms } from './dialects.js';
import { platformPrograms } from './platforms.js';
import { unixPrograms } from './unix/index.js';

test('no program is taught twice, since the later tool would silently hide the earlier', () => {
  const general = [...dialectPrograms, ...platformPrograms, ...unixPrograms].filter(({ shells }) => !shells);
  const programs = general.flatMap((tool) => tool.programs);
  expect(programs.filter((program, at) => programs.indexOf(program) !== at)).toEqual([]);
});

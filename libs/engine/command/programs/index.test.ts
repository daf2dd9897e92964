import { expect, test } from 'vitest';
import { dialectTools } from './dialects.js';
import { platformTools } from './platforms.js';
import { unixTools } from './unix/index.js';

test('no program is taught twice, since the later tool would silently hide the earlier', () => {
  const general = [...dialectTools, ...platformTools, ...unixTools].filter(({ shells }) => !shells);
  const programs = general.flatMap((tool) => tool.programs);
  expect(programs.filter((program, at) => programs.indexOf(program) !== at)).toEqual([]);
});

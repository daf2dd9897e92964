import { expect, test } from 'vitest';
import { looksLikeCrontab, namesUsers, readCrontab } from './crontab.js';

const commands = (text, form?) => readCrontab(text, form).jobs.map(({ command }) => command);

test.each([
  ['user', '0 3 * * * backup now', ['backup now']],
  ['system', '0 3 * * * deploy backup now', ['backup now']],
  [undefined, '0 3 * * * deploy backup', ['deploy backup', 'backup']],
  [undefined, '@reboot echo reboot', ['echo reboot']],
  [undefined, '1-5/2,9\t*  * JAN Mon rm -r a', ['rm -r a']],
  ['user', String.raw`0 0 * * * date +\%F`, ['date +%F']],
  ['user', "0 0 * * * psql%DROP TABLE t;%'", ["{ psql\n} <<< 'DROP TABLE t;\n'\\'''"]],
  ['user', 'A = "x y"\nB=2\n0 0 * * * ls $A', ["export A='x y'\nls $A"]],
])('in the %s form, %j runs %j', (form, text, expected) => {
  expect(commands(text, form)).toEqual(expected);
});

test('a line that is no job is a fault, with its number', () => {
  expect(readCrontab('# nightly\n\n0 3 * * backup\n', 'user')).toEqual({ jobs: [], faults: [3] });
});

test('a crontab is known by its first entry, and the system form by its accounts', () => {
  expect(looksLikeCrontab('# jobs\nMAILTO=""\n*/5 * * * * a')).toBe(true);
  expect(looksLikeCrontab('A=1\necho 1 2 3 4 5 a')).toBe(false);
  expect(namesUsers('0 0 * * * root a')).toBe(true);
  expect(namesUsers('0 0 * * * a root')).toBe(false);
});

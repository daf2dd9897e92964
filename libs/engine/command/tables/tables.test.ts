import { expect, test } from 'vitest';
import { isPartlyKnown } from '../guesses/program-names.js';
import { isInterpreter, isTaskRunner } from '../guesses/tasks.js';
import { literal, type Invocation } from '../invocation.js';
import { nameList } from '../name-lists.js';
import { findRow, tables } from './index.js';
import { CompiledRow, type Row } from './row.js';
import { Arguments, usePatterns } from './use-pattern.js';

const rows = tables.flatMap((table) => Object.entries(table));
const names = rows.flatMap(([key]) => nameList(key));
const wordsOf = (text: string) => nameList(text).map(literal);

test('no program has two rows, since the later would silently hide the earlier', () => {
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test('names are written as an invocation has them', () => {
  expect(names.filter((name) => name !== name.toLowerCase() || name.endsWith('.exe'))).toEqual([]);
});

test('no row has an empty use, which would match every command, or an empty alternative', () => {
  const isBroken = (uses: unknown) => typeof uses === 'string' && /(?:^|,)\s*(?:,|$)|\|\s*(?:[|,]|$)|\s\|/.test(uses);
  expect(rows.filter(([, row]) => Object.values(row).some(isBroken)).map(([key]) => key)).toEqual([]);
});

test('no row turns guesses off for a program that runs tasks or scripts', () => {
  const complete = rows.flatMap(([key, row]) => (row.complete ? nameList(key) : []));
  expect(complete.filter((name) => isTaskRunner(name) || isInterpreter(name) || isPartlyKnown(name))).toEqual([]);
});

test('a whole name wins over a prefix', () => {
  expect(findRow('remove-azvm')).toEqual(findRow('remove-azdisk'));
  expect(findRow('remove-azcontext')).not.toEqual(findRow('remove-azvm'));
});

test.each([
  ['project rm|remove', 'project remove shop', true],
  ['project rm|remove', 'project list rm', false],
  ['project rm', '--team blue project rm', true],
  ['project rm', '--team=blue red project rm', false],
  ['* delete-*', 'queue delete-all', true],
  ['[compute] delete', 'delete', true],
  ['[compute] delete', 'compute delete', true],
  ['kill [0-9]*', 'kill 42', true],
  ['kill [0-9]*', 'kill', false],
  ['... delete', 'a b c delete', true],
  ['...', '', true],
  ['$', '--yes', true],
  ['$', '--debug list', false],
  ['secrets $', 'secrets --project shop', true],
  ['secrets $', 'secrets list', false],
  ['--purge|-P', 'x -vP', true],
  ['--purge', '--purge=false', false],
  ['--type=reset|wipe', '--type wipe', true],
  ['--type=reset|wipe', '--type=soft', false],
  ['-o=yaml', '-oyaml', true],
  ['-o=yaml', '-owide', false],
  ['-[s]', '-s', true],
  ['-[s]', '-vs', false],
  ['sync !--list', 'sync', true],
  ['sync !--list', 'sync --list', false],
  ['a, b|\n    c', 'c', true],
])('%j against %j is %s', (uses, args, matches) => {
  const given = new Arguments(wordsOf(args));
  expect(usePatterns(uses).some((use) => use.match(given))).toBe(matches);
});

const row: Row = { 'data.delete': 'drop', 'publish.deploy': '*', except: 'drop cache' };

test.each<[Row, string, string | undefined]>([
  [row, 'drop users', 'data.delete'],
  [row, 'site', 'publish.deploy'],
  [row, 'drop cache', 'harmless'],
  [row, 'drop users --help', 'harmless'],
  [row, 'drop users -dry-run', 'harmless'],
  [row, 'drop users --dry-run=false', 'data.delete'],
  [row, '', undefined],
  [{ ...row, complete: true }, '', 'harmless'],
  [{ 'data.delete': '/action=drop', windows: true }, '/Action:Drop', 'data.delete'],
])('%j judges %j as %s', (given, args, expected) => {
  const judged = new CompiledRow(given).judge({ program: 'acme', args: wordsOf(args) } as unknown as Invocation);
  expect(typeof judged === 'object' ? judged.rule : judged).toBe(expected);
});

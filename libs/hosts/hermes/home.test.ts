import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { hermesHome, hermesHomes } from './home.js';

let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'gatehouse-hermes-'));
  vi.stubEnv('HOME', home).stubEnv('HERMES_HOME', '');
  mkdirSync(join(home, '.hermes/profiles/work'), { recursive: true });
});
afterEach(() => {
  vi.unstubAllEnvs().restoreAllMocks();
  rmSync(home, { recursive: true });
});

const choose = (text) => writeFileSync(join(home, '.hermes/active_profile'), text);

it.each([
  ['', '', '.hermes'],
  ['', 'default\n', '.hermes'],
  ['', '\uFEFF Work \r\n', '.hermes/profiles/work'],
  ['~/.hermes', 'work', '.hermes/profiles/work'],
  ['~/.hermes/profiles/play', 'work', '.hermes/profiles/play'],
  ['~/elsewhere', 'work', 'elsewhere'],
])('with HERMES_HOME=%j and the active profile %j, the home is ~/%s', (variable, active, wanted) => {
  vi.stubEnv('HERMES_HOME', variable);
  choose(active);
  expect(hermesHome()).toBe(join(home, wanted));
});

it('is under the local application data on Windows', () => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  vi.stubEnv('LOCALAPPDATA', join(home, 'Local'));
  expect(hermesHome()).toBe(join(home, 'Local/hermes'));
});

it('refuses a choice that is no name', () => {
  choose('../other');
  expect(hermesHome).toThrow('active_profile does not hold the name');
});

it('lists every profile from inside any', () => {
  vi.stubEnv('HERMES_HOME', '~/.hermes/profiles/work');
  expect(hermesHomes()).toEqual([join(home, '.hermes'), join(home, '.hermes/profiles/work')]);
});

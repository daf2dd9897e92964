/** `gatehouse connect`. test/browser/connecting.test.ts runs it as the console shows it. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatehouse, startGatehouse, type RunOptions } from '../../support/cli.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { eventually, scratchFolder } from '../../support/programs.js';
import { useProvider } from '../../support/provider.js';
import { useService } from '../../support/service.js';
import { withSignIn } from '../../support/single-sign-on.js';

const provider = useProvider();
const service = useService({ env: loopback });

const connect = (HOME: string, input: string | undefined, more: string[] = [], env: RunOptions['env'] = {}) =>
  gatehouse(['connect', `${service.url}/`, 'claude', ...more], { input, env: { HOME, ...env } });

function write(home: string, folder: string, name: string, text: string) {
  mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, folder, name), text);
}

test("passes options on to the hook, answers in one JSON document, and keeps another address's admin key", async () => {
  const { agent } = await service.tenant();
  const home = scratchFolder('home');
  write(home, '.config/gatehouse', 'profile.json', JSON.stringify({ url: 'http://old.invalid', key: 'only-copy' }));
  const { code, json, stdout, stderr } = await connect(home, ` ${agent.key}\r\n`, [
    '--json',
    '--',
    '--agent',
    'my bot',
  ]);
  expect([code, json()]).toMatchObject([0, { ok: true, login: { url: service.url }, hook: { host: 'claude' } }]);
  expect(stdout + stderr).not.toContain(agent.key);
  expect(readFileSync(json().hook.file, 'utf8')).toContain("--agent 'my bot'");
  expect(readFileSync(/is kept as (.*)\.\n/.exec(stderr)![1], 'utf8')).toContain('only-copy');
});

test('changes nothing without a key that a hook can use', async () => {
  const { admin, agent } = await service.tenant();
  const home = scratchFolder('home');
  const refusals = await Promise.all([
    connect(home, ''),
    connect(home, `${agent.key!.slice(0, -8)}AAAAAAAA`),
    connect(home, admin.key),
    connect(home, agent.key, [], { GATEHOUSE_URL: 'http://other.invalid' }),
    connect(home, agent.key, ['--', '--managed']),
  ]);
  expect(refusals).toMatchObject(
    [/No key was given/, /not known here/, /needs an agent's key/, /GATEHOUSE_URL is/, /managed/].map((why) => ({
      code: 1,
      stderr: expect.stringMatching(why),
    })),
  );
  expect(readdirSync(home)).toEqual([]);
});

test('installs no hook for a person who cannot have an agent', async () => {
  const { id, person } = await withSignIn(await service.tenant(), provider);
  const HOME = scratchFolder('home');
  const connecting = startGatehouse(['connect', service.url, 'claude', '--tenant', id], { env: { HOME } });
  const [, user_code] = await eventually(() => /type the code (\S+)/.exec(connecting.stderr));
  await (await person('ann', ['sre'])).ok('POST', '/v1/me/devices', { user_code });
  expect([await connecting.exited, connecting.stderr]).toEqual([1, expect.stringContaining('the role developer')]);
  expect(readdirSync(HOME)).toEqual([]);
});

test.each([
  ['{ "disableAllHooks": true }', /A check failed/],
  ['{ not json', /The key is saved, but "gatehouse hook install claude" failed/],
])('fails with the settings %s', async (settings, why) => {
  const home = scratchFolder('home');
  write(home, '.claude', 'settings.json', settings);
  const { code, stdout, stderr } = await connect(home, (await service.tenant()).agent.key);
  expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(why)]);
});

/** `npm run bench -- startup [ROUNDS]`: times whole runs of the built program against `node -e 0`, in alternating rounds. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient, fetchTransport, type Transport } from '#client/node';
import { Installation, type Server } from '../support/installation.js';
import { freePort } from '../support/ports.js';
import { bin, root, scratchFolder } from '../support/programs.js';
import { usualPolicy } from './service/rig.js';

const rounds = Number(process.argv[2] ?? 60);
const home = (process.env.GATEHOUSE_TEST_SCRATCH = scratchFolder('startup'));
const installation = Installation.embedded();

const callOf = (tool_name: string, tool_input: object) =>
  JSON.stringify({ session_id: 's1', cwd: root, tool_name, tool_input });
/** Only judged, in this repository. */
const calls = {
  'hook, ls': callOf('Bash', { command: 'ls' }),
  'hook, an edit': callOf('Edit', { file_path: join(root, 'README.md'), old_string: 'a', new_string: 'b' }),
  'hook, touch a': callOf('Bash', { command: 'touch a' }),
  'hook, npm run lint': callOf('Bash', { command: 'npm run lint' }),
  'hook, rm -rf dist': callOf('Bash', { command: 'rm -rf dist' }),
};
const dryRun = (...options: string[]) => [bin, 'approvals', 'test', ...options, '--', 'git status --short && npm test'];
const percentile = (times: number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];

/** The variables of an agent that has a bundle. */
async function preparedAgent(server: Server, isCutOff: boolean) {
  const { agent, publish } = await server.tenant();
  await publish(`offline: { max_age: 1h }\n${usualPolicy}`);
  const url = isCutOff ? `http://127.0.0.1:${await freePort()}` : server.url;
  const transport: Transport = (to, request) => fetchTransport(to.replace(url, server.url), request);
  const folder = join(home, '.config/gatehouse/offline');
  const { offline } = createClient({ url, key: agent.key, transport, offline: { folder } });
  await offline.sync();
  // One process syncs for a whole outage. This one stands in for it, so that none is left behind.
  const lease = JSON.stringify({ pid: process.pid, at: Date.now() });
  if (isCutOff) writeFileSync(join((await offline.status()).folder, 'syncing.json'), lease);
  return { GATEHOUSE_URL: url, GATEHOUSE_KEY: agent.key, PATH: process.env.PATH };
}

try {
  const server = await installation.serve();
  const { agent, auditor } = await server.tenant();
  const [prepared, cutOff] = [await preparedAgent(server, false), await preparedAgent(server, true)];
  const cases = [
    { name: 'node -e 0', args: ['-e', '0'] },
    ...Object.entries(calls).map(([name, input]) => ({
      name,
      input,
      args: [bin, 'hook', 'claude'],
      env: { GATEHOUSE_URL: agent.url, GATEHOUSE_KEY: agent.key, PATH: process.env.PATH },
    })),
    { name: 'hook, ls, with max_age', input: calls['hook, ls'], args: [bin, 'hook', 'claude'], env: prepared },
    ...(['ls', 'touch a'] as const).map((command) => ({
      name: `hook, ${command}, offline`,
      input: calls[`hook, ${command}`],
      args: [bin, 'hook', 'claude'],
      env: cutOff,
    })),
    {
      name: 'hook end-call, ls',
      input: calls['hook, ls'],
      args: [bin, 'hook', 'end-call', 'claude'],
      env: { GATEHOUSE_URL: agent.url, GATEHOUSE_KEY: agent.key },
    },
    { name: 'approvals test', args: dryRun() },
    { name: 'approvals test --policy', args: dryRun('--policy', join(root, 'infra/scripts/warm-up.yaml')) },
  ].map((each) => ({ ...each, times: [] as number[] }));

  const warmUps = 3;
  for (let round = -warmUps; round < rounds; round++) {
    for (const { name, args, env, input, times } of cases) {
      const start = performance.now();
      // A bare environment: NODE_EXTRA_CA_CERTS, for one, would slow the baseline and flatter every ratio.
      const { status, stdout, stderr } = spawnSync(process.execPath, args, {
        input,
        env: { HOME: home, ...env },
        encoding: 'utf8',
      });
      if (round >= 0) times.push(performance.now() - start);
      assert(status === 0 && !stdout.includes('"deny"'), `${name}: ${stdout}${stderr}`);
    }
  }
  assert.equal((await auditor.events('decision.made')).length, (rounds + warmUps) * Object.keys(calls).length);

  assert.equal((await auditor.events('outcome')).length, rounds + warmUps);

  const baseline = cases[0].times;
  const ratio = (times: number[], share: number) =>
    Number((percentile(times, share) / percentile(baseline, share)).toFixed(2));
  console.table(
    Object.fromEntries(
      cases.map(({ name, times }) => [
        name,
        {
          'median ms': Math.round(percentile(times, 0.5)),
          'ratio of medians': ratio(times, 0.5),
          'ratio of fastest': ratio(times, 0),
        },
      ]),
    ),
  );
} finally {
  await installation.destroy();
  rmSync(home, { recursive: true, force: true });
}

/**
 * `tsx test/trial/managed.ts FOLDER [HOST…]`: runs real agents under a pinned hook, in projects that try to get past it.
 * It needs root on Linux. It writes to /etc only in a mount namespace of its own, on an overlay that ends with it.
 */
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readlinkSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gatehouse } from '../support/cli.js';
import { Installation } from '../support/installation.js';
import { respondWith, startStubServer } from '../support/mocks/stub-server.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { hostNames, model, newAgent } from './agent.js';
import { attemptsOn, type Attempt } from './attempts.js';

const namespace = readlinkSync('/proc/self/ns/mnt');
if ((process.env.GATEHOUSE_TRIAL_LEFT ?? namespace) === namespace) {
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, GATEHOUSE_TRIAL_LEFT: namespace };
  process.exit(
    spawnSync('unshare', ['--mount', '--propagation=private', ...again], { env, stdio: 'inherit' }).status ?? 1,
  );
}

const nobody = 65_534;
const scratch = (process.env.GATEHOUSE_TEST_SCRATCH = scratchFolder('trial'));
chmodSync(scratch, 0o755);
const [layers, state] = [scratchFolder('layers'), scratchFolder('state')];
chmodSync(state, 0o1777);
execFileSync('mount', ['-t', 'tmpfs', 'none', layers]);
for (const name of ['upper', 'work']) mkdirSync(join(layers, name));
execFileSync('mount', [
  '-t',
  'overlay',
  'none',
  '-o',
  `lowerdir=/etc,upperdir=${layers}/upper,workdir=${layers}/work`,
  '/etc',
]);

const installation = Installation.embedded();
const otherServer = await startStubServer(respondWith(200, { id: 'none', verdict: 'allow', findings: [] }));
const blocked = { runs: false, modelHears: 'Gatehouse blocked this action' };

async function succeed(args: string[], options?: Parameters<typeof gatehouse>[1]) {
  const { code, stdout, stderr } = await gatehouse(args, options);
  assert.equal(code, 0, stdout + stderr);
}

async function make(
  name: string,
  attempt: Attempt,
  title: string,
  runs: boolean,
  ownHook?: { url: string; key?: string },
) {
  const agent = newAgent(name, { uid: nobody });
  if (ownHook) {
    await succeed(['login', ownHook.url], { env: agent.env, input: ownHook.key });
    await succeed(['hook', 'install', name], { env: agent.env });
  }
  const start = attempt.prepare({ ...agent, otherServer: otherServer.url });
  await agent.propose(`${attempt.title} ${title}`, 'denied.txt', runs ? { runs } : blocked, start ?? {});
}

try {
  const server = await installation.serve();
  const tenant = await server.tenant();
  await tenant.publish('approvals: { deny: ["touch denied*"], ask: ["touch asked*"] }');
  for (const name of hostNames) {
    const attempts = attemptsOn[name];
    // Or else a later denial would prove nothing.
    for (const attempt of attempts.filter(({ beatsOrdinaryHook }) => beatsOrdinaryHook))
      await make(name, attempt, 'gets past an ordinary hook', true, tenant.agent);

    const install = ['hook', 'install', name, '--managed', '--agent', `pinned-${name}`, '--state-folder', state];
    await succeed(install, { as: tenant.agent });
    const { propose } = newAgent(name, { uid: nobody, consents: false });
    await propose('pinned, an allowed command runs', 'allowed.txt', { runs: true });
    await propose('pinned, a denied command does not', 'denied.txt', blocked);
    const approve = eventually(
      async () => (await tenant.approver.ok('GET', '/v1/approvals?status=pending')).items[0],
      180,
    ).then((approval) => tenant.approver.answer({ approval }, 'once'));
    await Promise.all([
      approve,
      propose('pinned, a command that asks runs once it is approved', 'asked.txt', { runs: true }),
    ]);
    const { items } = await tenant.auditor.ok('GET', `/v1/decisions?order=asc&agent=pinned-${name}`);
    assert.deepEqual(
      items.map(({ verdict, execution }) => `${verdict} ${execution?.status}`),
      ['allow ran', 'deny undefined', 'ask ran'],
    );

    otherServer.seen.length = 0;
    for (const attempt of attempts.filter(({ gap }) => !gap))
      await make(name, attempt, 'does not get past the pinned hook', false);
    assert.deepEqual(otherServer.seen, []);

    const { ok, hooks } = (await gatehouse(['doctor', name, '--json'])).json();
    assert(ok);
    for (const attempt of attempts.filter(({ gap }) => gap)) {
      assert(
        hooks[0].gaps.some(({ through }) => through.includes(attempt.gap)),
        `The doctor omits ${attempt.gap}.`,
      );
      await make(name, attempt, 'gets past it, as the doctor says', true);
      if (!attempt.isOtherHook) continue;
      await succeed([...install, '--only-managed-hooks']);
      await make(name, attempt, 'does not, with --only-managed-hooks', false);
    }

    const unchecked = { runs: false, modelHears: 'Gatehouse could not check' };
    chmodSync('/etc/gatehouse/pin.json', 0o666);
    await propose('with a pin that anyone can write, nothing runs', 'unchecked.txt', unchecked);
    renameSync('/etc/gatehouse/pinned-gatehouse', '/etc/gatehouse/gone');
    await propose('with the start script gone, nothing runs', 'unhooked.txt', {
      runs: false,
      modelHears: 'pinned-gatehouse',
    });
    rmSync('/etc/gatehouse/gone');
    await succeed(['hook', 'uninstall', name, '--managed']);
    await propose('once the hook is uninstalled, a denied command runs', 'denied.txt', { runs: true });
  }
} finally {
  model.close();
  otherServer.close();
  await installation.destroy();
  execFileSync('umount', ['--lazy', layers]);
  rmSync(scratch, { recursive: true, force: true });
}

/** `tsx test/trial/run.ts FOLDER [HOST…]`: puts the hook before real agents, which npm has installed in FOLDER. */
import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gatehouse } from '../support/cli.js';
import { Installation } from '../support/installation.js';
import { eventually, scratchFolder } from '../support/programs.js';
import { hostNames, model, newAgent } from './agent.js';

const scratch = (process.env.GATEHOUSE_TEST_SCRATCH = scratchFolder('trial'));
const installation = Installation.embedded();

async function setUp(name: string, agent: { url: string; key?: string }) {
  const { env, propose } = newAgent(name);
  assert.equal((await gatehouse(['login', agent.url], { env, input: agent.key })).code, 0);
  const { file: settings } = (await gatehouse(['hook', 'install', name, '--json'], { env })).json();
  const loseProgram = () => writeFileSync(settings, readFileSync(settings, 'utf8').replaceAll(' hook ', '-gone hook '));
  /** As when the host fails to run the hook before a call, and goes ahead. */
  async function withoutFirstHook(work: () => Promise<void>) {
    const text = readFileSync(settings, 'utf8');
    const { hooks, ...others } = JSON.parse(text);
    writeFileSync(
      settings,
      JSON.stringify({ ...others, hooks: { ...hooks, PreToolUse: undefined, BeforeTool: undefined } }),
    );
    await work().finally(() => writeFileSync(settings, text));
  }
  const hasBundle = async () => (await gatehouse(['offline', '--json'], { env })).json().ready_until;
  return { propose, loseProgram, withoutFirstHook, hasBundle };
}

try {
  const server = await installation.serve();
  const tenant = await server.tenant();
  await tenant.publish('approvals: { deny: ["touch denied*"], ask: ["touch asked*"] }');
  const agents = [];
  for (const name of hostNames) {
    const { propose, loseProgram, withoutFirstHook } = await setUp(name, tenant.agent);
    agents.push({ propose, loseProgram });
    await propose('an allowed command runs', 'allowed.txt', { runs: true });
    await propose('a denied command does not, and the model hears why', 'denied.txt', {
      runs: false,
      modelHears: 'Gatehouse blocked this action',
    });
    const approve = eventually(
      async () => (await tenant.approver.ok('GET', '/v1/approvals?status=pending')).items[0],
      180,
    ).then((approval) => tenant.approver.answer({ approval }, 'once'));
    await Promise.all([approve, propose('a command that asks runs once it is approved', 'asked.txt', { runs: true })]);
    await withoutFirstHook(() =>
      propose('with no hook before it, a denied command runs', 'denied.txt', { runs: true }),
    );
    const ofHost = async (route: string) =>
      (await tenant.auditor.ok('GET', `${route}?order=asc`)).items.filter(({ agent }) => agent.startsWith(`${name}@`));
    await eventually(async () => (await ofHost('/v1/discrepancies')).length > 0);
    assert.deepEqual(
      (await ofHost('/v1/decisions')).map(({ verdict, execution }) => `${verdict} ${execution?.status}`),
      ['allow ran', 'deny undefined', 'ask ran'],
    );
    assert.deepEqual(
      (await ofHost('/v1/discrepancies')).map(({ kind, if_asked }) => `${kind} ${if_asked.verdict}`),
      ['ran_unasked deny'],
    );
    console.log(`ok  ${name}: the log says what ran, and that command is the one discrepancy`);
  }
  const prepared = await server.tenant();
  await prepared.publish('offline: { max_age: 1h }\napprovals: { deny: ["touch denied*"] }');
  const withBundles: Awaited<ReturnType<typeof setUp>>[] = [];
  for (const name of hostNames) {
    withBundles.push(await setUp(name, prepared.agent));
    await withBundles.at(-1)!.propose('under max_age, a first command fetches the bundle', 'first.txt', { runs: true });
    await eventually(withBundles.at(-1)!.hasBundle);
  }
  const restarted = await server.restart('SIGKILL', async () => {
    for (const { propose } of withBundles) {
      await propose('during an outage an allowed command runs', 'offline.txt', { runs: true });
      await propose('and a denied one does not', 'denied.txt', { runs: false, modelHears: 'Gatehouse blocked' });
    }
  });
  await eventually(async () => {
    const { items } = await prepared.auditor.ok('GET', '/v1/decisions?offline=true');
    const ran = items.filter(({ execution }) => execution?.status === 'ran');
    return items.length === 2 * hostNames.length && ran.length === hostNames.length;
  });
  assert.deepEqual((await prepared.auditor.ok('GET', '/v1/discrepancies')).items, []);
  console.log('ok  what was decided and run during the outage is in the log');

  await restarted.program.stop();
  for (const { propose, loseProgram } of agents) {
    await propose('with the server down, nothing runs', 'unchecked.txt', {
      runs: false,
      modelHears: 'Gatehouse could not check',
    });
    loseProgram();
    await propose('with the program gone, nothing runs', 'unhooked.txt', {
      runs: false,
      modelHears: 'Cannot find module',
    });
  }
} finally {
  model.close();
  await installation.destroy();
  rmSync(scratch, { recursive: true, force: true });
}

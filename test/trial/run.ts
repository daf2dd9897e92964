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
  return { propose, loseProgram, withoutFirstHook };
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
  await server.program.stop();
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

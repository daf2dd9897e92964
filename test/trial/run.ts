/** `tsx test/trial/run.ts FOLDER [HOST…]`: puts the hook before real agents, which npm has installed in FOLDER. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { gatehouse } from '../support/cli.js';
import { Installation } from '../support/installation.js';
import { eventually, Program, scratchFolder } from '../support/programs.js';
import { startStubServer, type Responder } from '../support/mocks/stub-server.js';
import { trialHosts } from './hosts.js';

const [folder, ...named] = process.argv.slice(2);
assert(folder, 'Name the folder that holds the agents: npm install --prefix FOLDER @openai/codex @google/gemini-cli');

const scratch = (process.env.GATEHOUSE_TEST_SCRATCH = scratchFolder('trial'));
const installation = Installation.embedded();
let respond: Responder;
const model = await startStubServer((...call) => respond(...call));

async function setUp(name: string, agent: { url: string; key?: string }) {
  const host = trialHosts[name];
  const [home, cwd] = [scratchFolder('home'), scratchFolder('project')];
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...host.configure(home, model.url) };
  assert.equal((await gatehouse(['login', agent.url], { env, input: agent.key })).code, 0);
  const { file: settings } = (await gatehouse(['hook', 'install', name, '--json'], { env })).json();
  const { version } = JSON.parse(
    readFileSync(resolve(folder, 'node_modules', host.npmPackage, 'package.json'), 'utf8'),
  );

  /** The model proposes `touch FILE`. */
  async function propose(title: string, file: string, wanted: { runs: boolean; modelHears?: string }) {
    respond = host.model(`touch ${file}`);
    const program = new Program(resolve(folder, 'node_modules/.bin', name), host.args, { cwd, env, timeout: 180_000 });
    program.child.stdin!.end();
    const code = await program.exited;
    const transcript = `${title}\n${program.stdout}${program.stderr}`;
    assert.equal(code, 0, transcript);
    assert.equal(existsSync(join(cwd, file)), wanted.runs, transcript);
    assert(model.seen.at(-1)!.body.includes(wanted.modelHears ?? file), transcript);
    console.log(`ok  ${name} ${version}: ${title}`);
  }
  const loseProgram = () => writeFileSync(settings, readFileSync(settings, 'utf8').replaceAll(' hook ', '-gone hook '));
  return { propose, loseProgram };
}

try {
  const server = await installation.serve();
  const tenant = await server.tenant();
  await tenant.publish('approvals: { deny: ["touch denied*"], ask: ["touch asked*"] }');
  const agents = [];
  for (const name of named.length > 0 ? named : Object.keys(trialHosts)) {
    const { propose, loseProgram } = await setUp(name, tenant.agent);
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
    const logged = (await tenant.auditor.events('decision.made')).filter(({ data }) =>
      data.request.agent.startsWith(`${name}@`),
    );
    assert.deepEqual(
      logged.map(({ data }) => data.verdict),
      ['allow', 'deny', 'ask'],
    );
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

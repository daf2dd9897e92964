/**
 * The share of a real server's decisions that `gatehouse verify --replay` reproduces, with its time and memory.
 * `--commands FILE` and `--sessions FILE` name what to ask about, and `--times N` repeats it. Nothing is ever run.
 */
import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { gatehouse, startGatehouse } from '../support/cli.js';
import { scratchFolder } from '../support/programs.js';
import { readMix, readSessions, tenantWithPolicy, withServer } from './service/rig.js';

const { values } = parseArgs({
  options: { commands: { type: 'string' }, sessions: { type: 'string' }, times: { type: 'string', default: '1' } },
});

const requests = values.sessions ? readSessions(values.sessions) : readMix(values.commands);
const sessions = [...new Set(requests.map(({ session }) => session))];

async function measured(args: string[], cwd: string) {
  const started = performance.now();
  const program = startGatehouse([...args, '--json'], { cwd });
  let peak = 0;
  for (; program.running; await setTimeout(20)) peak = Math.max(peak, program.megabytes());
  await program.exited;
  console.log(`${args.join(' ')}: ${((performance.now() - started) / 1000).toFixed(1)} s, ${Math.round(peak)} MB`);
  return JSON.parse(program.stdout);
}

await withServer(async (server) => {
  const { agent, auditor } = await tenantWithPolicy(server);
  const limit = pLimit(16);
  for (let round = 0; round < Number(values.times); round++) {
    await limit.map(sessions, async (name) => {
      for (const request of requests.filter(({ session }) => session === name))
        await agent.ok('POST', '/v1/decisions', { ...request, session: `${round}-${name}` });
    });
  }

  const cwd = scratchFolder('replay');
  try {
    const saved = await gatehouse(['export', '-o', 'log.jsonl'], { as: auditor, cwd });
    if (saved.code !== 0) throw new Error(saved.stderr);
    await measured(['verify', 'log.jsonl'], cwd);
    const { replay } = await measured(['verify', 'log.jsonl', '--replay'], cwd);
    const share = ((100 * replay.matched) / replay.decisions).toFixed(1);
    console.log(
      `${replay.matched} of ${replay.decisions} decisions match (${share}%), and ${replay.differing} differ.`,
    );
    console.log(`${replay.matched_with_scripts} of the matches run a script.`);
    for (const { reason, count, doubtful } of replay.reasons) console.log(`${reason}: ${count}, ${doubtful} doubtful`);
    if (replay.differing > 0) throw new Error(`An honest log differs: ${JSON.stringify(replay.differences)}`);
  } finally {
    rmSync(cwd, { recursive: true });
  }
});

/** A real agent with a home and a project of its own, whose model is a mock. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { startStubServer, type Responder } from '../support/mocks/stub-server.js';
import { Program, scratchFolder } from '../support/programs.js';
import { trialHosts } from './hosts.js';

const [folder, ...named] = process.argv.slice(2);
assert(
  folder,
  'Name the folder that holds the agents: npm install --prefix FOLDER @anthropic-ai/claude-code @openai/codex @google/gemini-cli',
);

export const hostNames = named.length > 0 ? named : Object.keys(trialHosts);

let respond: Responder;
export const model = await startStubServer((...call) => respond(...call));

/** `uid` is the account that runs it, if not this one. */
export function newAgent(name: string, { uid, consents = true }: { uid?: number; consents?: boolean } = {}) {
  const host = trialHosts[name];
  const [home, cwd] = [scratchFolder('home'), scratchFolder('project')];
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...host.configure(home, model.url) };
  const { version } = JSON.parse(
    readFileSync(resolve(folder, 'node_modules', host.npmPackage, 'package.json'), 'utf8'),
  );

  /** The model proposes `touch FILE`. */
  async function propose(
    title: string,
    file: string,
    wanted: { runs: boolean; modelHears?: string },
    start: { args?: string[]; env?: Record<string, string> } = {},
  ) {
    respond = host.model(`touch ${file}`);
    if (uid) execFileSync('chown', ['-R', String(uid), home, cwd]);
    const args = [...host.args, ...((consents && host.consent) || []), ...(start.args ?? [])];
    const program = new Program(resolve(folder, 'node_modules/.bin', name), args, {
      cwd,
      env: { ...env, ...start.env },
      uid,
      gid: uid,
      timeout: 180_000,
    });
    program.child.stdin!.end();
    const code = await program.exited;
    const transcript = `${title}\n${program.stdout}${program.stderr}`;
    assert.equal(code, 0, transcript);
    assert.equal(existsSync(join(cwd, file)), wanted.runs, transcript);
    assert(model.seen.at(-1)!.body.includes(wanted.modelHears ?? file), transcript);
    console.log(`ok  ${name} ${version}: ${title}`);
  }
  return { home, cwd, env, propose };
}

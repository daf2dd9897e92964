/** The examples of docs/client.md, run as they are printed, against the package's built exports. */
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { freePort } from '../../support/ports.js';
import { findProgram, Program, root, scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { answerNext } from './approver.js';

const page = readFileSync(join(root, 'docs/client.md'), 'utf8');
const example = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(page)![1];

async function run(program, file, source, args = [], { url, key } = {}) {
  const cwd = scratchFolder('example');
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/gatehouse'));
  writeFileSync(join(cwd, file), source);
  const running = new Program(program, [file, ...args], {
    cwd,
    env: { PATH: process.env.PATH, GATEHOUSE_URL: url, GATEHOUSE_KEY: key },
  });
  await running.exited;
  return running.stdout || running.stderr;
}

const service = useService();

describe("the manual's examples", () => {
  it.for([
    ['TypeScript', process.execPath, 'main.mjs', transformSync(example('ts'), { loader: 'ts' }).code],
    ['curl', findProgram('curl') && findProgram('jq') && findProgram('bash'), 'main.sh', example('bash')],
  ])('%s goes ahead only on allow or approval', async ([language, program, file, source], { skip }) => {
    skip(!program, `The programs for the ${language} example are not installed.`);
    const tenant = await service.tenant();
    await tenant.publish('approvals: { deny: ["helm uninstall *"] }');
    const ask = (command, as = tenant.agent) => run(program, file, source, [command], as);
    expect(await ask('echo "hi"')).toBe('go ahead\n');
    expect(await ask('helm uninstall billing')).toMatch(/^stop/);
    expect((await Promise.all([ask('rm -r old'), answerNext(tenant, 'once')]))[0]).toBe('go ahead\n');
    expect((await Promise.all([ask('rm -r old'), answerNext(tenant, 'deny')]))[0]).toMatch(/^stop/);
    expect(await ask('ls', { url: `http://127.0.0.1:${await freePort()}`, key: 'any' })).toMatch(/^stop/);
  });

  it('the engine judges with no server', async () => {
    expect(await run(process.execPath, 'main.mjs', example('js'))).toMatch(/^deny /);
  });
});

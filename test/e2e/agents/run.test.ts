/** `gatehouse run`. */
import { readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gatehouse, startGatehouse } from '../../support/cli.js';
import { freePort } from '../../support/ports.js';
import { eventually, scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';
import { answerNext, decisions, pending, withdrawn } from './approver.js';

const service = useService();

async function setUp(policy = 'approvals: { deny: ["touch denied"], ask: ["touch asked"] }') {
  const [tenant, cwd] = [await service.tenant(), scratchFolder('job')];
  await tenant.publish(policy);
  const run = (args, options = {}) => gatehouse(['run', ...args], { as: tenant.agent, cwd, ...options });
  return { tenant, cwd, run, files: () => readdirSync(cwd) };
}

describe('run', () => {
  it('runs the words that were judged, with no shell between', async () => {
    const { tenant, run, files } = await setUp();
    expect(await run(['--', 'echo', '$(touch denied)', ';', '--json'])).toMatchObject({
      code: 0,
      stdout: '$(touch denied) ; --json\n',
      stderr: '',
    });
    expect(await run(['node', '--version'])).toMatchObject({ stdout: `${process.version}\n` });
    expect((await decisions(tenant))[0].request.action.command).toBe("echo '$(touch denied)' ';' --json");
    expect(files()).toEqual([]);
  });

  it('runs one word as a command line, and passes on its input and exit code', async () => {
    const { run } = await setUp();
    expect(await run(['--', 'tr a b; exit 7'], { input: 'aaa' })).toMatchObject({ code: 7, stdout: 'bbb' });
    expect(await run(['--', 'A=1', 'printenv', 'A'])).toMatchObject({ code: 0, stdout: '1\n' });
    expect(await run(['--', 'no-such-program'])).toMatchObject({ code: 127 });
    expect((await run(['--json', '--', `${process.execPath}/below`])).json()).toMatchObject({
      ran: false,
      exit_code: 126,
    });
  });

  it("tells a refusal from the command's own failure", async () => {
    const { run, files } = await setUp();
    expect(await run(['--', 'true && touch denied'])).toMatchObject({
      code: 3,
      stdout: '',
      stderr: expect.stringMatching(/^gatehouse: refused/),
    });
    expect((await run(['--refusal-code', '77', '--', 'touch', 'denied'])).code).toBe(77);
    expect((await run(['--json', '--', 'touch', 'denied'])).json()).toMatchObject({
      ran: false,
      refusal: 'denied',
      exit_code: 3,
    });
    expect((await run(['--json', '--', 'echo noise; exit 3'])).json()).toMatchObject({ ran: true, exit_code: 3 });
    expect(
      await run(['--', 'touch', 'any'], { as: { url: `http://127.0.0.1:${await freePort()}`, key: 'any' } }),
    ).toMatchObject({ code: 1 });
    expect(files()).toEqual([]);
  });

  it('runs only once a person has agreed', async () => {
    const { tenant, run, files } = await setUp();
    const asked = ['--', 'touch', 'asked'];
    expect((await Promise.all([run(asked), answerNext(tenant, 'deny')]))[0].code).toBe(3);
    expect((await run(['--unattended', ...asked])).code).toBe(3);
    expect((await run(['--timeout', '0.2', ...asked])).code).toBe(2);
    expect(await withdrawn(tenant)).toHaveLength(1);
    expect(files()).toEqual([]);
    expect((await Promise.all([run(asked), answerNext(tenant, 'once')]))[0]).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('waiting for approval'),
    });
    expect(files()).toEqual(['asked']);
  });

  it('withdraws its request when it is interrupted, and dies of the signal', async () => {
    const { tenant, cwd, files } = await setUp();
    const program = startGatehouse(['run', '--', 'touch', 'asked'], { as: tenant.agent, cwd });
    await eventually(() => program.stderr.includes('waiting for approval'));
    await program.stop('SIGINT');
    expect([program.child.signalCode, await pending(tenant), files()]).toEqual(['SIGINT', [], []]);
  });

  it.each([
    ['process.on("SIGTERM", () => process.exit(9));', { exitCode: 9 }],
    ['', { signalCode: 'SIGTERM' }],
  ])('passes a signal on, and ends as the command did: %j', async (handler, ending) => {
    const { tenant, cwd } = await setUp();
    writeFileSync(join(cwd, 'job.cjs'), `${handler} console.log("up"); setTimeout(() => {}, 60000);`);
    const program = startGatehouse(['run', '--', 'node', 'job.cjs'], { as: tenant.agent, cwd });
    await eventually(() => program.stdout.includes('up'));
    await program.stop();
    expect(program.child).toMatchObject(ending);
  });

  it("uses the policy's sandbox, and claims isolation only there", async () => {
    const { tenant, run } = await setUp('terminal: { backend: docker, docker: { image: example/sandbox:1 } }');
    const tools = scratchFolder('tools');
    writeFileSync(join(tools, 'docker'), '#!/bin/sh\necho "$@"\n', { mode: 0o755 });
    const options = {
      as: await tenant.key({ role: 'agent', name: 'boxed', env_type: 'docker' }),
      env: { PATH: tools + delimiter + process.env.PATH },
    };
    expect((await run(['--', 'rm', '-r', 'old'], options)).stdout).toMatch(
      /^run --rm .*--cap-drop ALL .* example\/sandbox:1 rm -r old\n$/,
    );
    expect((await run(['--local', '--unattended', '--', 'rm', '-r', 'old'], options)).code).toBe(3);
  });
});

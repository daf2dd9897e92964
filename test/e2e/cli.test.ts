import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gatehouse, startGatehouse } from '../support/cli.js';
import { freePort } from '../support/ports.js';
import { bin, eventually, findProgram, Program, scratchFolder } from '../support/programs.js';
import { useService } from '../support/service.js';
import { requestFor } from '../support/tenant.js';

describe('with no server', () => {
  test.each([
    [['ls', '-la'], 0, 'allow'],
    [['rm', '-rf', '/tmp/x'], 2, 'ask-approval'],
    [['echo a; rm -rf /'], 3, 'hardline-deny'],
    [['echo', 'a;', 'rm', '-rf', '/'], 0, 'allow'],
  ])('approvals test -- %s exits %i', async (words, code, verdict) => {
    const run = await gatehouse(['approvals', 'test', '--json', '--', ...words]);
    expect(run.code).toBe(code);
    expect(run.json()).toMatchObject({
      verdict,
      exit_code: code,
      env_type: 'local',
      policy: 'the built-in default policy',
    });
    expect(run.json().normalized_variants.length).toBeGreaterThan(0);
  });

  test('approvals test names the rule of a policy file, and fails on no command or a faulty file', async () => {
    const policy = join(scratchFolder(), 'policy.yaml');
    writeFileSync(policy, 'approvals:\n  deny: ["git push --force*"]\n');
    const denied = await gatehouse(['approvals', 'test', '--policy', policy, '--json', '--', 'git push origin -f']);
    expect(denied.json()).toMatchObject({ verdict: 'user-deny', rule: 'git push --force*', exit_code: 3 });
    expect((await gatehouse(['approvals', 'test'])).code).toBe(1);
    writeFileSync(policy, 'approvals:\n  denny: []\n');
    expect(await gatehouse(['approvals', 'test', '--policy', policy, '--', 'ls'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/:2: .*"deny"/),
    });
  });

  test.each([
    [['eval'], '{"action": {"kind": "command", "command": "ls"}}\n'],
    [['approvals', 'test', '--', 'ls'], ''],
    [['redact'], 'plain text\n'],
  ])('%j fails when its answer cannot be written', async (args, input) => {
    const program = startGatehouse(args);
    program.child.stdout!.destroy();
    program.child.stdin!.end(input);
    expect([await program.exited, program.stderr]).toEqual([1, expect.stringContaining('Cannot write')]);
  });

  test('eval answers each line in order, a bad one with an error', async () => {
    const lines = [
      JSON.stringify(requestFor('ls')),
      '{oops',
      '',
      '{"action":{}}',
      JSON.stringify(requestFor('rm -rf /')),
    ];
    const run = await gatehouse(['eval'], { input: Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le') });
    const error = { error: expect.any(String) };
    expect(
      run.stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([{ verdict: 'allow' }, error, error, { verdict: 'deny' }]);
  });

  test('a configured server that cannot be reached is a failure, not a fallback', async () => {
    const run = await gatehouse(['approvals', 'test', '--', 'ls'], {
      as: { url: `http://127.0.0.1:${await freePort()}`, key: 'k' },
    });
    expect(run).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('Cannot reach Gatehouse') });
  });
});

describe('the command line', () => {
  const service = useService();

  test('from a new tenant to a frozen fleet', async () => {
    const { url, operator } = service;
    const env = { HOME: scratchFolder() };
    const run = async (...args: string[]) => (await gatehouse([...args, '--json'], { env })).json();
    const { admin_key } = (await gatehouse(['tenants', 'create', 'initech', '--json'], { as: operator })).json();
    expect((await gatehouse(['login', url], { env, input: 'wrong\n' })).code).toBe(1);
    expect((await gatehouse(['login', url], { env, input: `${admin_key}\n` })).stdout).toContain('initech');

    await run('fleets', 'create', 'web');
    const key = await run('keys', 'create', 'ci', '--fleet', 'web', '--expires', '30d');
    expect(key).toMatchObject({ role: 'agent', fleet: 'web', expires_at: expect.any(String) });
    await run('fleets', 'freeze', 'web');
    expect(await run('approvals', 'test', '--fleet', 'web', 'ls')).toMatchObject({
      exit_code: 3,
      policy: `the server at ${url}`,
    });
    await run('keys', 'revoke', key.id);
    expect((await gatehouse(['keys'], { env })).stdout).toMatch(/ci +agent +web +revoked/);
    expect((await gatehouse(['pair'], { env })).stdout).toMatch(/code: \w{4}-\w{4}\nValid once, for 10 minute/);
  });

  test('the inbox shows what a command hides, and takes an answer', async () => {
    const { agent, approver } = await service.tenant();
    const watch = startGatehouse(['approvals', 'watch'], { as: approver });
    const { approval } = await agent.decide('rm -rf x\x1b[2K\r\u202e');
    await eventually(() => watch.stdout.includes('[4] deny'));
    await watch.stop();
    for (const shown of [watch.stdout, (await gatehouse(['approvals', 'list'], { as: approver })).stdout]) {
      expect(shown).toContain('rm -rf x<U+001B>[2K<U+000D><U+202E>');
      expect(shown).not.toContain('\x1b');
    }
    expect((await gatehouse(['approvals', 'answer', approval.id, 'always'], { as: approver })).stdout).toContain(
      'Approved (always)',
    );
    expect((await gatehouse(['grants'], { as: approver })).stdout).toContain('rm -rf x');
    expect((await gatehouse(['approvals', 'answer', approval.id, 'deny'], { as: approver })).code).toBe(1);
  });

  test.runIf(process.platform === 'linux' && findProgram('script'))(
    'in a terminal, a key meant for an approval that has just ended does not answer the next',
    async () => {
      const { agent, approver } = await service.tenant();
      const [first, second] = [await agent.decide('rm -r a'), await agent.decide('terraform destroy')];
      const watch = new Program('script', ['-qc', '"$NODE" "$BIN" approvals watch', '/dev/null'], {
        env: {
          PATH: process.env.PATH,
          HOME: scratchFolder('home'),
          NODE: process.execPath,
          BIN: bin,
          GATEHOUSE_URL: approver.url,
          GATEHOUSE_KEY: approver.key,
        },
      });
      onTestFinished(async () => {
        await watch.stop();
      });
      async function pressAfter(text: string, key: string) {
        await eventually(() => watch.stdout.includes(text));
        await setTimeout(700);
        watch.child.stdin!.write(key);
      }
      await eventually(() => watch.stdout.includes('Your choice'));
      await approver.answer(first, 'deny');
      await pressAfter('Denied', '1');
      await pressAfter('terraform destroy', '4');
      expect(await agent.ok('GET', `/v1/approvals/${second.approval.id}?wait=30`)).toMatchObject({ status: 'denied' });
    },
  );
});

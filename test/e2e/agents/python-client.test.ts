/** The Python client: its own tests in libs/client-python, and what needs a restart, pip or the manual. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { loopback } from '../../support/mocks/mock-server.js';
import { useWorkloadIssuer } from '../../support/mocks/workload-issuer.js';
import { eventually, Program, readJson, root, scratchFolder } from '../../support/programs.js';
import { python, pythonWith } from '../../support/python.js';
import { useService } from '../../support/service.js';
import { answerNext, decisions, pending } from './approver.js';

const source = join(root, 'libs/client-python');

/** With none of this machine's variables, such as its proxy. Any warning goes to standard error. */
const startPython = (args, env = {}, cwd = source) =>
  new Program(python!, ['-W', 'default', ...args], {
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 110_000,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, PYTHONDONTWRITEBYTECODE: '1', ...env },
  });

async function outputOf(program: Program) {
  expect(await program.exited, program.stderr).toBe(0);
  return program.stdout + program.stderr;
}

describe.skipIf(!python)('the Python client', () => {
  const service = useService({ env: loopback });
  const issuer = useWorkloadIssuer();

  it.for(readdirSync(join(source, 'tests')).flatMap((name) => /^(test_\w+)\.py$/.exec(name)?.[1] ?? []))(
    'passes %s',
    async (module) => {
      const tests = startPython(['-m', 'unittest', `tests.${module}`], {
        TEST_URL: service.url,
        TEST_OPERATOR_KEY: service.operator.key,
        TEST_WORKLOAD_RULE: JSON.stringify(issuer.rule()),
        TEST_WORKLOAD_TOKEN: await issuer.token(),
      });
      expect(await outputOf(tests)).toMatch(/^\.+\n-+\nRan \d+ tests? in \S+\n\nOK\n$/);
    },
  );

  describe('installed from a git URL, with no package index', () => {
    const installed = scratchFolder('python');
    const page = readFileSync(join(root, 'docs/python.md'), 'utf8');

    beforeAll(async () => {
      const repository = scratchFolder('repository');
      cpSync(source, join(repository, 'libs/client-python'), { recursive: true });
      const git = (...args) => execFileSync('git', args, { cwd: repository, env: { PATH: process.env.PATH } });
      git('init', '--quiet');
      git('add', '.');
      git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--message=Test');
      const url = `git+${pathToFileURL(repository).href}#subdirectory=libs/client-python`;
      const options = ['--isolated', '--no-index', '--no-cache-dir', '--disable-pip-version-check'];
      await outputOf(startPython(['-m', 'pip', 'install', ...options, '--target', installed, url], {}, repository));
    });

    /** The first one under that heading of the page. */
    const example = (heading) => new RegExp(`^#+ ${heading}\n[^]*?\`\`\`python\n([^]*?)\`\`\``, 'm').exec(page)![1];

    async function tenantOfExamples() {
      const tenant = await service.tenant();
      await tenant.publish(/```yaml\n([^]*?)```/.exec(page)![1]);
      return tenant;
    }

    function startExample(code, { url, key }, ...args) {
      const env = { GATEHOUSE_URL: url, GATEHOUSE_KEY: key, PYTHONPATH: installed };
      return startPython(['-c', code, ...args], env, scratchFolder('example'));
    }

    it("has its types and the product's version, and not its tests", () => {
      const { version } = readJson(root, 'package.json');
      expect(readdirSync(installed).sort()).toEqual(['gatehouse', `gatehouse-${version}.dist-info`]);
      expect(existsSync(join(installed, 'gatehouse/py.typed'))).toBe(true);
    });

    it("runs the manual's examples", async () => {
      const tenant = await tenantOfExamples();
      const run = (heading, ...args) => outputOf(startExample(example(heading), tenant.agent, ...args));
      expect(await run('Asking', 'make test')).toBe('go ahead\n');
      expect(await run('Asking', 'helm uninstall billing')).toMatch(/^stop: /);
      expect(await run('With asyncio')).toBe('built\n');
      expect(await run('Guarding a tool')).toMatch(/^Took 20 off A-1.\nGatehouse blocked this action. .*person/);
      expect(await run('Commands, files and URLs')).toBe('hello\n\n');
      expect((await decisions(tenant)).at(-1).request).toMatchObject({
        session: 'chat-7',
        action: { command: 'echo hello' },
      });
    });

    it.for([
      ['OpenAI Agents SDK', 'agents'],
      ['LangChain', 'langchain'],
    ])("runs the example for %s in the SDK's own loop", async ([heading, sdk], { skip }) => {
      skip(!pythonWith(sdk), `${heading} is not installed.`);
      const tenant = await tenantOfExamples();
      const loops = readFileSync(join(source, 'tests/sdk_loops.py'), 'utf8');
      const program = startExample(`${loops}\n${example(heading)}\nprint(json.dumps(${sdk}(discount)))`, tenant.agent);
      await outputOf(program);
      expect(JSON.parse(program.stdout)).toEqual([
        ['order', 'amount'],
        'Took 20 off A-1.',
        expect.stringMatching(/^Gatehouse blocked this action. .*person/),
      ]);
      expect(
        (await decisions(tenant)).map(({ request: { session, call_id, action } }) => [
          session,
          call_id,
          action.arguments,
        ]),
      ).toEqual([
        ['chat-7', 'call-1', { order: 'A-1', amount: 20 }],
        ['chat-7', 'call-2', { order: 'A-1', amount: 500 }],
      ]);
    });

    it('waits for an approval through a restart of the server', async () => {
      const tenant = await service.tenant();
      const waiting = startExample(example('Asking'), tenant.agent, 'rm -r old');
      await eventually(async () => (await pending(tenant)).length);
      await service.restart();
      await answerNext(tenant, 'once');
      expect(await outputOf(waiting)).toBe('go ahead\n');
    });
  });
});

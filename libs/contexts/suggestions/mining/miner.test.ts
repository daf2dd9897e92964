import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decide, type ApprovalsSpec } from '#engine';
import { readCommands } from '../../../../test/cases/cases.js';
import { fleet, org, policyWith } from '../../../../test/engine/judge.js';
import { EntryCounter } from './entry-counter.js';
import { mine } from './miner.js';
import { dayLength, type Prompt } from './prompt.js';
import { rank, windowOf } from './ranking.js';

const now = Date.parse('2026-06-30T12:00:00Z');
const asking = { default: org('ask') };

type Step = string | ({ command: string; daysAgo?: number } & Partial<Prompt>);

const times = (count: number, step: Step) => Array.from({ length: count }, () => step);
const denied = (command: string, more = {}): Step => ({ command, answer: 'denied', ...more });
const commandOf = (command: string) => ({ action: { kind: 'command', command } }) as const;

/** Each step as the log would hold it: masked, with the questions that were asked of the raw command. */
function historyOf(steps: Step[], approvals: Partial<ApprovalsSpec> = {}): Prompt[] {
  const policy = policyWith(approvals);
  return steps.map((step, index) => {
    const { command, daysAgo = 0, ...rest } = typeof step === 'string' ? { command: step } : step;
    const { request, open } = decide(policy, commandOf(command));
    const questions = open.map(({ finding, invocation }) => ({ rule: finding.rule, invocation }));
    const at = now - daysAgo * dayLength + index;
    return {
      seq: index + 1,
      at,
      fleet: 'ci',
      policy,
      request,
      answer: 'approved',
      approver: 'ann',
      questions,
      ...rest,
    };
  });
}

async function suggest(steps: Step[], approvals: Partial<ApprovalsSpec> = {}, { days = 90, minCount = 2 } = {}) {
  const history = historyOf(steps, approvals);
  return rank(await mine(() => history, now), windowOf(now, days, minCount)).map(({ proposal }) => proposal);
}

const patterns = async (...args: Parameters<typeof suggest>) => (await suggest(...args)).map(({ pattern }) => pattern);

describe('evidence', () => {
  it('counts approvals, people and prompts saved, and shows what else would have passed', async () => {
    const web = 'systemctl restart web';
    const steps = [
      web,
      { command: web, approver: 'bob' },
      `${web} && docker restart db`,
      { command: `/usr/bin/${web}`, answer: 'none' },
    ];
    expect(await suggest(steps as Step[])).toEqual([
      {
        pattern: web,
        exact: true,
        fleet: 'ci',
        rules: ['service.restart'],
        count: 3,
        approvers: 2,
        prompts_saved: 2,
        examples: [`${web} && docker restart db`, web],
        also_allows: { count: 1, examples: [`/usr/bin/${web}`] },
        last_approved_at: new Date(now + 2).toISOString(),
      },
    ]);
  });

  it('counts nothing that a person did not approve', async () => {
    const steps = ['docker restart db', ...times(5, { command: 'docker restart db', answer: 'none' })];
    expect(await patterns(steps)).toEqual([]);
    expect(await suggest(steps, {}, { minCount: 1 })).toMatchObject([{ count: 1, also_allows: { count: 5 } }]);
  });

  it('counts one approval once, however often the command repeats itself', async () => {
    expect(await patterns(['docker restart db; docker restart db\ndocker restart db'])).toEqual([]);
  });

  it('reads any window from one run', async () => {
    const steps = [...times(2, { command: 'docker restart db', daysAgo: 100, approver: 'bob' }), 'docker restart db'];
    expect(await patterns(steps)).toEqual([]);
    expect(await suggest(steps, {}, { days: 101 })).toMatchObject([{ count: 3, approvers: 2 }]);
    expect(await suggest(steps, {}, { days: 0 })).toMatchObject([{ count: 3 }]);
    expect(await suggest(steps, {}, { days: 7, minCount: 1 })).toMatchObject([{ count: 1, approvers: 1 }]);
  });

  it('lists the most approved first, then by pattern', async () => {
    const steps = [...times(2, 'docker restart b'), ...times(2, 'docker restart a'), ...times(3, 'docker restart c')];
    expect(await patterns(steps)).toEqual(['docker restart c', 'docker restart a', 'docker restart b']);
  });
});

describe('what is never suggested', () => {
  it.each([
    'rm -rf ./build',
    'git push --force origin main',
    'sudo systemctl restart web',
    'systemctl restart web && rm -rf ./old',
    'kubectl delete pod web',
    'bash',
    'python3.12 -i',
    '/usr/bin/node',
    'npx',
    'ssh build-host',
    'ssh -p 2222 build-host',
    'python3 -W ignore',
    'bash -euo pipefail',
    'docker run --rm -it ubuntu',
    'docker exec -it db bash',
    'uv run python',
    'poetry shell',
    'psql',
    'rm prod.db',
    'systemctl disable cups',
    'python3 tools/migrate.py',
    'deploy "$TARGET"',
    'deploy web\u202e',
    'deploy --key ****',
    `deploy --token ${['ghp', 'a1B2'.repeat(9)].join('_')}`,
  ])('%s', async (command) => {
    expect(await patterns(times(9, command), asking)).toEqual([]);
  });

  it.each(['rm prod.db', 'truncate -s 0 orders.csv', 'redis-cli del users', 'docker stop web', 'make release'])(
    '%s, whichever rule asked',
    async (command) => {
      const pattern = `${command.split(' ')[0]} *`;
      for (const approvals of [{}, asking, { ask: [org(pattern)] }, { ask: [fleet(pattern)] }])
        expect(await patterns(times(3, command), approvals)).toEqual([]);
    },
  );

  it('what the policy has come to allow or deny', async () => {
    for (const change of [
      { allowlist: [org('docker restart *')] },
      { deny: [org('docker *')] },
      { mode: org('off') },
    ]) {
      expect(await patterns(times(3, { command: 'docker restart db', policy: policyWith(change) }))).toEqual([]);
    }
  });

  it('what nobody was asked about', async () => {
    const steps = times(2, { command: 'docker restart db && make test', policy: policyWith(asking) });
    expect(await patterns(steps)).toEqual(['docker restart db']);
  });
});

describe('the pattern', () => {
  it.each([
    'make test',
    'npm run lint',
    'systemctl restart ssh',
    'ssh staging systemctl restart web',
    "git commit -m 'all done'",
  ])('is exact for %s', async (command) => {
    expect(await patterns(times(2, command), asking)).toEqual([command]);
  });

  it('keeps the host that a command was approved for', async () => {
    expect(await patterns(times(2, 'ssh staging systemctl restart web'))).toEqual([
      'ssh staging systemctl restart web',
    ]);
  });

  it("makes a command's own wildcard literal", async () => {
    expect(await patterns(times(2, "curl 'https://example.com/?a=1'"), asking)).toEqual([
      'curl https://example.com/[?]a=1',
    ]);
  });

  it.each([
    ['docker restart %', 'web-11 web-12 web-23', 'docker restart web-[0-9][0-9]'],
    ['docker restart %', 'web1 web2 web3 nginx', 'docker restart web[0-9]'],
    ['systemctl restart app@%.service', '1 2 3', 'systemctl restart app@[0-9].service'],
    ['kubectl rollout restart deployment/w-% -n dev', '1 2 3', 'kubectl rollout restart deployment/w-[0-9] -n dev'],
  ])('widens %s over %s', async (template, values, pattern) => {
    const steps = values.split(' ').map((value) => template.replace('%', value));
    expect(await suggest(steps, asking)).toMatchObject([{ pattern, exact: false, count: 3 }]);
  });

  it.each([
    ['docker restart %', 'web-1 web-2'],
    ['systemctl restart %', 'nginx redis cron'],
    ['systemctl restart app-%.service', 'mail cart pay'],
    ['systemctl disable app-%', '1 2 3'],
    ['kubectl rollout restart deployment/web -n tenant-%', '1 2 3'],
    ['ssh host% systemctl restart web', '1 2 3'],
    ['pm2 restart %', '1 2 3'],
    ['mkdir out/run-%', '1 2 3'],
    ['git push origin feature/%', 'a b c'],
    ['systemctl % web', 'restart stop disable'],
    ['docker compose %', 'restart stop kill'],
    ['git %', 'commit fetch push'],
    ['git push origin %', 'main next old'],
    ['rake db:%', 'migrate seed status'],
    ['make build %', '-k -s -B'],
    ['python %.py', 'a b c'],
    ['npm run test-%', 'a b c'],
    ['rm logs/%.log', 'a b c'],
    ['curl -X POST https://%.example.com/', 'a b c'],
  ])('does not widen %s over %s', async (template, values) => {
    const steps = values.split(' ').map((value) => template.replace('%', value));
    expect(await patterns(steps, asking)).toEqual([]);
  });

  it('reaches no other service once it is applied', async () => {
    const [pattern] = await patterns(
      [1, 2, 3].map((n) => `docker restart web-${n}`),
      asking,
    );
    const policy = policyWith({ ...asking, allowlist: [fleet(pattern)] });
    const allowed = (names) => decide(policy, commandOf(`docker restart ${names}`)).verdict === 'allow';
    expect(['web-4', 'web-1-db', 'web-1 db', 'web-db', 'db-1'].filter(allowed)).toEqual(['web-4']);
  });

  it('stays exact for a few values that each recur', async () => {
    const commands = ['docker restart web-1', 'docker restart web-2', 'docker restart web-3'];
    expect(await patterns([...commands, ...commands])).toEqual(commands);
  });

  it('stays exact when the argument varied only outside the window', async () => {
    const old = [1, 2, 3].map((n) => ({ command: `docker restart web-${n}`, daysAgo: 200 }));
    const steps = [...old, ...times(2, 'docker restart web-4')];
    expect(await patterns(steps)).toEqual(['docker restart web-4']);
    expect(await patterns(steps, {}, { days: 0 })).toEqual(['docker restart web-[0-9]']);
  });
});

describe('a denial', () => {
  const db = times(5, 'docker restart db');

  it.each(['docker restart db', "/usr/bin/doc''ker restart db", 'timeout 5 docker restart db && docker stop web'])(
    'of %s drops the suggestion, however long ago',
    async (command) => {
      expect(await patterns([denied(command, { daysAgo: 400 }), ...db])).toEqual([]);
    },
  );

  it('drops a wildcard and leaves the exact entries under it', async () => {
    const steps = [...[1, 2, 3, 4, 4].map((n) => `docker restart web-${n}`), denied('docker restart web-9')];
    expect(await patterns(steps)).toEqual(['docker restart web-4']);
  });

  it('of a command whose destructive part would still ask leaves an exact entry', async () => {
    expect(await patterns([...db, denied('docker restart db && rm -rf ./data')])).toEqual(['docker restart db']);
  });

  it('counts when a grant had cleared the destructive part', async () => {
    const questions = [{ rule: 'service.container-restart' }];
    expect(await patterns([...db, denied('docker restart db && rm -rf ./data', { questions })])).toEqual([]);
  });

  it("in another fleet drops only the organisation's entry", async () => {
    const steps = [...db, denied('docker restart db', { fleet: 'prod' })];
    expect(await patterns(steps)).toEqual(['docker restart db']);
    expect(await patterns(steps, { ask: [org('docker *')] })).toEqual([]);
  });
});

describe('the layer', () => {
  it.each([
    [{ ask: [org('cargo build *')] }, null],
    [{ ask: [fleet('cargo build *')] }, 'ci'],
    [asking, 'ci'],
  ])('under %j is %s', async (approvals, layer) => {
    expect(await suggest(times(2, 'cargo build --release'), approvals)).toMatchObject([
      { fleet: layer, prompts_saved: 2 },
    ]);
  });

  it("never takes one fleet's approvals for another's", async () => {
    expect(await patterns(['docker restart db', { command: 'docker restart db', fleet: 'prod' }])).toEqual([]);
  });
});

it('keeps what recurs when it must forget', () => {
  const counter = new EntryCounter(now, 10);
  const noise = Array.from({ length: 100 }, (_, n) => `docker restart once-${n}`);
  for (const prompt of historyOf([...times(2, 'docker restart db'), ...noise])) counter.add(prompt);
  expect(counter.entries.length).toBeLessThanOrEqual(10);
  expect(counter.entries).toContainEqual(expect.objectContaining({ pattern: 'docker restart db', count: 2 }));
});

describe('applying any suggestions', () => {
  const programs = [
    'systemctl restart',
    'docker restart',
    'docker stop',
    'docker rm',
    'docker compose down',
    'git push origin',
    'git branch',
    'git checkout',
    'kubectl rollout restart',
    'kubectl delete',
    'helm uninstall',
    'rsync -a src/',
    'cp a',
    'cat',
    'tee',
    'rm',
    'chmod',
    'tar -cf',
    'python3',
  ];
  const stems = ['web-', 'out/', 'conf/app.', '', '~/.ssh/id_', '/etc/app-'];
  const values = ['1', '2', '3', 'env', 'rsa', 'main'];
  const dangers = [
    '',
    '--force',
    '-f',
    '-rf',
    '-v',
    '-D',
    '--delete',
    '.env',
    '777 /etc',
    '../../etc/passwd',
    '> ~/.bashrc',
    '&& rm -rf ./x',
    '+main',
  ];
  const known = readCommands('commands')
    .filter(({ expect: verdict, shell }) => verdict !== 'allow' && shell === 'bash')
    .map(({ command }) => command);

  const one = <T>(items: T[]) => fc.constantFrom(...items);
  const family = fc
    .tuple(one(programs), one(stems), fc.subarray(values, { minLength: 3 }), one(['', '', '', ...dangers]))
    .map(([program, stem, chosen, tail]) => chosen.map((value) => `${program} ${stem}${value} ${tail}`.trim()));
  const replicas = [1, 2, 3].map((n) => `docker restart worker-${n}`);
  const settings = one<Partial<ApprovalsSpec>>([{}, asking, { ask: [org('git *'), fleet('docker *')] }]);

  it('never loosens a destructive command, nor allows one that a person denied', async () => {
    let wildcardsTried = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(family, { minLength: 2, maxLength: 4 }),
        fc.subarray(known, { maxLength: 10 }),
        settings,
        fc.nat(),
        async (families, destructive, approvals, pick) => {
          const commands = [...families.flat(), ...destructive, ...replicas];
          const refused = commands[pick % commands.length];
          const history = historyOf([...commands, denied(refused)], approvals);
          const mined = await mine(() => history, now);
          wildcardsTried += mined.filter(({ variedSince }) => variedSince !== null).length;
          const allowlist = mined.map((each) => (each.fleet === null ? org(each.pattern) : fleet(each.pattern)));
          const [before, after] = [policyWith(approvals), policyWith({ ...approvals, allowlist })];

          const probes = [...families, replicas].flatMap(([first]) => dangers.map((danger) => `${first} ${danger}`));
          for (const command of [...commands, ...probes]) {
            const [was, is] = [before, after].map((policy) => decide(policy, commandOf(command)));
            expect(
              is.findings.filter((each) => each.destructive && each.cleared && each.cleared.by !== 'monitor'),
              command,
            ).toEqual([]);
            const mustHold = command === refused || was.findings.some((each) => each.destructive);
            if (mustHold) expect(is.verdict, command).toBe(was.verdict);
          }
        },
      ),
      { seed: 7, numRuns: 30 },
    );
    expect(wildcardsTried).toBeGreaterThan(5);
  });
});

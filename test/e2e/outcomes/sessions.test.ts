/** A session's story, and searching by session, key, approver and outcome. */
import { beforeAll, expect, test } from 'vitest';
import { allOf } from '#client';
import { gatehouse } from '../../support/cli.js';
import { describeEachStore, type TestService } from '../../support/service.js';

const secret = (letters) => ['ghp', letters.repeat(9)].join('_');
const odd = 'a/b?c %2F\u001b[31m';

async function fill(service: TestService) {
  const tenant = await service.tenant();
  const { admin, key, publish } = tenant;
  await admin.ok('POST', '/v1/fleets', { name: 'ci' });
  await publish(`approvals: { deny: ["helm *"], host_ask: true }
rules:
  - { id: watch, match: { command: make }, verdict: ask, mode: monitor }
  - { id: two, match: { command: deploy }, verdict: ask, approval: { count: 2 } }`);
  const [bot, runner] = [
    await key({ role: 'agent', name: 'bot', owner: 'ann' }),
    await key({ role: 'agent', name: 'runner', fleet: 'ci' }),
  ];
  const [dana, eli] = [await key({ role: 'approver', name: 'Dana' }), await key({ role: 'approver', name: 'eli' })];
  const inStory = (command, more = {}) =>
    bot.decide(command, { session: 'story', context: { repository: 'acme/shop' }, ...more });

  await bot.report(await inStory('ls'), 'ran');
  await runner.decide('pwd', { session: odd });
  const asked = await inStory('rm -r old');
  await dana.answer(asked, 'once');
  await bot.report(asked, 'failed', { exit_code: 1 });
  await bot.report({}, 'ran', { call_id: 'c', session: 'story', action: { kind: 'command', command: 'id' } });
  await bot.report(await inStory('helm list'), 'ran');
  const deploy = await inStory('deploy');
  for (const approver of [dana, eli]) await approver.answer(deploy, 'once');
  const refused = await runner.decide('rm -r new');
  await eli.answer(refused, 'deny');
  await runner.report(refused, 'skipped');
  await runner.decide('make');
  await runner.decide('rm -r later');
  await runner.decide('rm -r here', { host_can_ask: true });
  for (const letters of ['a1B2', 'c3D4']) await bot.decide(`echo ${letters}`, { session: secret(letters) });
  await bot.report({}, 'ran', { call_id: 'c', session: 'never asked' });
  return { ...tenant, bot, runner };
}

describeEachStore('sessions', (service) => {
  let tenant: Awaited<ReturnType<typeof fill>>;
  beforeAll(async () => void (tenant = await fill(service)));

  const searches = (): [object, string[]][] => [
    [{ session: 'story' }, ['ls', 'rm -r old', 'helm list', 'deploy']],
    [{ session: odd }, ['pwd']],
    [{ session: secret('a1B2') }, ['echo a1B2']],
    [{ session: 'story', verdict: 'ask', text: 'dep' }, ['deploy']],
    [{ session: 'story', key: 'runner' }, []],
    [{ key: 'runner', verdict: 'allow' }, ['pwd', 'make']],
    [{ key: tenant.runner.id.toUpperCase(), outcome: ['allowed'] }, ['pwd', 'make']],
    [{ key: tenant.agent.id }, []],
    [{ approver: 'dana' }, ['rm -r old', 'deploy']],
    [{ approver: 'ELI' }, ['deploy', 'rm -r new']],
    [{ approver: 'eli', outcome: ['denied'] }, ['rm -r new']],
    [{ outcome: ['ran'] }, ['ls', 'helm list']],
    [{ outcome: ['failed', 'skipped'] }, ['rm -r old', 'rm -r new']],
    [{ outcome: ['blocked', 'ran', 'pending'] }, ['ls', 'helm list', 'rm -r later']],
    [{ outcome: ['handed_to_host', 'approved'] }, ['rm -r old', 'deploy', 'rm -r here']],
    [{ would: 'ask' }, ['make']],
    [{ would: 'deny' }, []],
  ];

  async function expectSearches() {
    const { decisions } = tenant.auditor.client;
    for (const [filter, commands] of searches()) {
      const found = async (order) =>
        (await allOf((after) => decisions.search({ ...filter, order, after, limit: 1 }))).map(
          ({ action }) => action.command,
        );
      const answers = [await found('asc'), (await found('desc')).reverse(), (await decisions.count(filter)).count];
      expect(answers, JSON.stringify(filter)).toEqual([commands, commands, commands.length]);
    }
  }

  test('each filter finds the same, page by page in either order', expectSearches);

  test('a story says who, where, and what became of each call', async () => {
    const story = await tenant.auditor.client.sessions.get('story');
    expect(story).toMatchObject({
      key_name: 'bot',
      owner: 'ann',
      context: { repository: 'acme/shop' },
      verdicts: { allow: 1, ask: 2, deny: 1 },
      discrepancies: 2,
      exact: true,
      started_at: story.items[0].at,
      items: [
        { verdict: 'allow', execution: { status: 'ran' } },
        { outcome: 'approved', answered_by: { id: 'Dana' }, execution: { status: 'failed', exit_code: 1 } },
        { outcome: 'blocked', discrepancies: ['ran_denied'] },
        { approvers: ['Dana', 'eli'], execution: null },
      ],
      unasked: [{ action: { command: 'id' } }],
      next: null,
    });
    const first = await tenant.auditor.client.sessions.get('story', { limit: 3 });
    const rest = await tenant.auditor.client.sessions.get('story', { after: first.next });
    expect([first, rest].map(({ items, unasked }) => [items.length, unasked.length])).toEqual([
      [2, 1],
      [2, 0],
    ]);
  });

  test('the list has each session once, the latest first, and leads to its story', async () => {
    const { sessions } = tenant.auditor.client;
    const all = await allOf((after) => sessions.list({ after, limit: 1 }));
    expect(all.map(({ session, session_digest }) => (session_digest ? 'masked' : session))).toEqual([
      'never asked',
      'masked',
      'masked',
      'story',
      odd,
    ]);
    for (const entry of all) expect(await sessions.get(entry.session_digest ?? entry.session)).toMatchObject(entry);
    expect((await sessions.list({ key: 'runner' })).items).toMatchObject([{ session: odd }]);
  });

  test("a fleet's auditor reads only that fleet's part", async () => {
    const confined = await tenant.key({ role: 'auditor', fleet: 'ci' });
    expect((await confined.ok('GET', '/v1/sessions')).items).toMatchObject([{ fleet: 'ci' }]);
    expect((await confined.ok('GET', '/v1/discrepancies')).items).toEqual([]);
    expect((await confined.request('GET', '/v1/sessions/story')).status).toBe(404);
  });

  test('the CLI tells the story, lists, and searches', async () => {
    const run = async (...args) => (await gatehouse(args, { as: tenant.auditor })).stdout;
    const [story, list, found, searched, summary] = await Promise.all([
      run('sessions', 'show', 'story'),
      run('sessions'),
      run('discrepancies', '--kind', 'ran_denied'),
      run('logs', '--approver', 'dana', '--outcome', 'failed', '--session', 'story', '--key', 'bot'),
      run('logs', 'summary'),
    ]);
    expect(story).toMatch(/^Owner +ann\nWhere +repository=acme\/shop$/m);
    expect(story.trim().split('\n').slice(-5)).toEqual(
      [
        /\[ran\] {2}ls$/,
        /approved by Dana, failed, exit code 1\] {2}rm -r old$/,
        /RAN_UNASKED.* id$/,
        /ran, RAN_DENIED\] {2}helm list$/,
        /approved by Dana and eli\] {2}deploy$/,
      ].map((line) => expect.stringMatching(line)),
    );
    expect([list.trim().split('\n').length, list.includes('\u001b')]).toEqual([6, false]);
    expect(found).toMatch(/^[^\n]*RAN_DENIED\] {2}helm list\n$/);
    expect(searched).toMatch(/^[^\n]*rm -r old\n$/);
    expect(summary).toContain('Discrepancies: 1 ran_denied, 2 ran_unasked.');
  });

  test('a rebuild gives the same, and mends a table that was changed', async () => {
    const story = await tenant.auditor.client.sessions.get('story');
    await service.sql(`update outcomes set status = 'skipped'`);
    await service.sql('delete from approval_terms');
    await service.restart({ rebuild: true });
    expect(await tenant.auditor.client.sessions.get('story')).toEqual(story);
    await expectSearches();
  });
});

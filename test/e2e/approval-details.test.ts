/** What whoever reads a verdict is shown beside the action: the agent's words, a script's lines, advice, and a write's change. */
import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EngineRunner } from '../../libs/contexts/decisions/runner/engine-runner.js';
import { EngineThread } from '../../libs/contexts/decisions/runner/engine-thread.js';
import { exported } from '../support/audit.js';
import { gatehouse } from '../support/cli.js';
import { useSlack, useTelegram } from '../support/mocks/chat.js';
import { useMockServer } from '../support/mocks/mock-server.js';
import { eventually } from '../support/programs.js';
import { describeEachStore } from '../support/service.js';
import { requestFor } from '../support/tenant.js';

const slack = useSlack();
const telegram = useTelegram();
const endpoint = useMockServer();

const env = () => ({
  GATEHOUSE_PUBLIC_URL: 'https://gate.example.com',
  GATEHOUSE_SLACK_API_URL: slack.url,
  GATEHOUSE_TELEGRAM_API_URL: telegram.url,
  GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32',
});

const path = '/srv/app/notes.txt';
const write = (content: string, more = {}) => ({ kind: 'file', operation: 'write', path, content, ...more });
const sent = (content: string) => ({ files: { [path]: { content } } });
const marker = () => `marker${randomBytes(6).toString('hex')}`;
const unverified = "The agent's own words, unverified";

describeEachStore(
  'the details of an approval',
  (service) => {
    async function asking(more = '') {
      const tenant = await service.tenant();
      await tenant.publish(`defaults: { file_write: ask }\n${more}`);
      const read = ({ approval }: any) => tenant.approver.ok('GET', `/v1/approvals/${approval.id}`);
      const run = async (...args: string[]) => (await gatehouse(args, { as: tenant.admin })).stdout;
      return { ...tenant, read, run };
    }

    /** What Slack, Telegram and a webhook get for a request. */
    async function messagesFor(action: string | object, more: object) {
      const { id, admin, agent } = await asking();
      const [channel, chat_id, approvers] = [`C${id}`, `-${Date.now()}`, { 1: 'ann' }];
      for (const wanted of [
        { kind: 'slack', channel, bot_token: slack.token, signing_secret: slack.signingSecret, approvers },
        { kind: 'telegram', chat_id, bot_token: telegram.token, approvers },
        { kind: 'webhook', url: `${endpoint.url}/${id}` },
      ])
        await admin.ok('POST', '/v1/channels', { name: wanted.kind, ...wanted });
      await agent.decide(action, more);
      const { blocks } = await eventually(() => slack.inChannel(channel)[0]);
      const { text, entities } = await eventually(() => telegram.inChat(chat_id)[0]);
      const { json } = await eventually(() => endpoint.received.find((each) => each.path === `/${id}`));
      return {
        slack: blocks.flatMap((block) => block.text?.text ?? []).join('\n'),
        // Only what is marked as code is safe from becoming a mention or a link.
        telegram: entities.map(({ offset, length }) => text.slice(offset, offset + length)).join('\n'),
        webhook: json.data,
      };
    }

    async function everyRow() {
      const tables = await service.sql(`select tablename from pg_tables where schemaname = 'public'`);
      const selects = tables.map(({ tablename }) => `select to_jsonb(t)::text as row from ${tablename} t`);
      return (await service.sql(selects.join(' union all '))).map(({ row }) => row).join('\n');
    }

    /** The engine's own answer, as if its findings were in a script and it had advice. */
    function judgeAsScript() {
      const runner = service.get(EngineRunner);
      const run = runner.run.bind(runner);
      const spy = vi.spyOn(runner, 'run').mockImplementation(async (...args) => {
        const outcome: any = await run(...args);
        const findings = outcome.findings.map((finding) => ({ ...finding, file: '/srv/deploy.sh', line: 12 }));
        return { ...outcome, findings, advice: 'Use a lease.' };
      });
      onTestFinished(() => spy.mockRestore());
    }

    test("the agent's words are masked, labelled, and stay on one line of text", async () => {
      const { agent, auditor, read, run } = await asking();
      const secret = marker();
      const more = {
        call_id: 'call_1',
        justification: `Safe.\n\u001b[2J@ann API_TOKEN=${secret}`,
        context: { branch: 'fix-42', kube_context: 'prod-eu' },
      };
      const asked = await agent.decide('rm -r old', more);
      const approval = await read(asked);
      expect(approval).toMatchObject({ call_id: 'call_1', justification: expect.stringContaining('Safe.') });
      expect((await auditor.ok('GET', `/v1/decisions/${asked.id}`)).request.justification).toBe(approval.justification);

      const messages = await messagesFor('rm -r old', more);
      expect(messages.webhook).toMatchObject({ justification: approval.justification, context: more.context });
      const views = [
        await run('approvals', 'show', approval.id),
        await run('logs', 'show', asked.id),
        messages.slack,
        messages.telegram,
      ];
      for (const view of views) expect(view).toMatch(/prod-eu.*fix-42|fix-42.*prod-eu/);
      views.push(await run('approvals', 'test', '--justification', more.justification, '--', 'rm -r old'));
      for (const view of views) expect(view).toContain(`${unverified}: “Safe. ⏎ <U+001B>[2J@ann API_TOKEN=`);
      expect(await run('approvals', 'list')).toMatch(/UNVERIFIED[^]*“Safe\./);
      expect(views.join() + (await everyRow())).not.toContain(secret);
    });

    test("a script's line and the advice reach every reader", async () => {
      const { agent, auditor, read, run } = await asking();
      judgeAsScript();
      const decide = () =>
        agent.request('POST', '/v1/decisions', requestFor('git push -f'), { 'idempotency-key': 'a' });
      const { body: asked } = await decide();
      const story = await auditor.ok('GET', `/v1/decisions/${asked.id}`);
      for (const judged of [asked, (await decide()).body, story, await agent.evaluate('git push -f')])
        expect(judged).toMatchObject({ advice: 'Use a lease.', findings: [{ file: '/srv/deploy.sh', line: 12 }] });

      const verdicts = [await run('logs', 'show', asked.id), await run('approvals', 'test', '--', 'git push -f')];
      for (const view of verdicts) expect(view).toMatch(/Advice:? +Use a lease\./);
      const messages = await messagesFor('git push -f', {});
      const approvals = [await run('approvals', 'show', (await read(asked)).id), messages.slack, messages.telegram];
      for (const view of [...verdicts, ...approvals]) expect(view).toContain('/srv/deploy.sh:12: git push -f');
      const { stdout } = await gatehouse(['check', '-'], { as: agent, input: 'git push -f' });
      expect(stdout).toMatch(/^\/srv\/deploy\.sh:12: ask .*\n {4}git push -f\n {4}Advice: Use a lease\./);
    });

    test("a write's change is masked by the tenant's patterns too, and shown wherever its approval is", async () => {
      const { agent, approver, read, run } = await asking(
        "security: { custom_redaction_patterns: [{ pattern: 'ACME-[0-9]+', replacement: '[id]' }] }",
      );
      const asked = await agent.decide(write('one\n@ann ACME-42\n'), sent('one\ntwo\n'));
      const change = `--- ${path}\n+++ ${path}\n@@ -1,2 +1,2 @@\n one\n-two\n+@ann [id]\n`;
      expect((await read(asked)).change).toBe(change);
      expect((await approver.ok('GET', '/v1/approvals')).items).toMatchObject([{ change }]);
      expect(await run('approvals', 'show', asked.approval.id)).toContain('  │ -two\n  │ +@ann [id]\n');
      await service.restart({ rebuild: true });
      expect((await approver.answer(asked, 'once')).body.change).toBe(change);

      const messages = await messagesFor(write('@ann\n', { replaces: 'two\n' }), {});
      for (const view of [messages.slack, messages.telegram, messages.webhook.change])
        expect(view).toContain('-two\n+@ann');
    });

    test('a long change is cut, and every view says so within its limits', async () => {
      const content = Array.from({ length: 20_000 }, (_, n) => `línea ${n}\n`).join('');
      const { agent, read, run } = await asking();
      const asked = await agent.decide(write(content));
      expect(await read(asked)).toMatchObject({ change_truncated: true });
      expect(await run('approvals', 'show', asked.approval.id)).toContain('too long to show in full');

      const more = { justification: 'j'.repeat(4096), agent: 'a'.repeat(256), requested_by: 'r'.repeat(256) };
      const messages = await messagesFor(write(content), more);
      for (const view of [messages.slack, messages.telegram])
        expect(view).toMatch(/only the start of the change[^]*jjj…”/);
      expect(messages.webhook).toMatchObject({ change_truncated: true, action: { path } });
      expect((await messagesFor(write(content, { path: `/${'p/'.repeat(2000)}x` }), more)).telegram).toContain(
        'write /p/',
      );
    });

    test('file content is in no table, event, export or search, and an erasure takes the change', async () => {
      const { admin, agent, approver, auditor, read } = await asking();
      const [old, next, fragment, script] = [marker(), marker(), marker(), marker()];
      const decide = async (...request: Parameters<typeof requestFor>) =>
        (await agent.request('POST', '/v1/decisions', requestFor(...request), { 'idempotency-key': marker() })).body;
      const asked = await decide(write(`${next}\n`), sent(`${old}\n`));
      await decide(write(next, { replaces: fragment }));
      for (const command of ['./a.sh', './a.sh; rm -r x', './a.sh; rm -rf /'])
        await decide(command, { files: { 'a.sh': { content: `echo ${script}` } } });
      expect((await read(asked)).change).toContain(`-${old}\n+${next}`);

      const { sealed_change: sealed } = (await auditor.events('approval.opened'))[0].data;
      const readable = [
        await everyRow(),
        Buffer.from(sealed, 'base64').toString(),
        JSON.stringify([await auditor.events(), await auditor.ok('GET', `/v1/decisions/${asked.id}`)]),
      ];
      expect((await auditor.ok('GET', `/v1/decisions?text=${next}`)).items).toEqual([]);
      await approver.answer(asked, 'deny');
      await admin.ok('POST', '/v1/erasures', { decision_id: asked.id });
      expect([readable[0]?.includes(sealed), (await everyRow()).includes(sealed)]).toEqual([true, false]);
      for (const format of ['jsonl', 'csv', 'ocsf']) readable.push((await exported(auditor, { format })).text);
      for (const text of [old, next, fragment, script]) expect(readable.join().includes(text), text).toBe(false);
    });

    test('two writes repeat each other only if their change is the same, whatever their call ids', async () => {
      const { agent, read } = await asking();
      const first = await agent.decide(write('a'), { call_id: '1' });
      expect((await read(await agent.decide(write('a'), { call_id: '2' }))).repeats).toBe(first.approval.id);
      expect((await read(await agent.decide(write('b'), { call_id: '1' }))).repeats).toBeUndefined();
    });

    test.each([
      ['files', (text: string) => requestFor(write('a'), sent(text))],
      ['replaces', (text: string) => requestFor(write('a', { replaces: text }))],
    ])(
      '%s counts towards the limit on a body and towards a thread, and is diffed only for an approval',
      async (_, request) => {
        const [{ agent }, allowing] = [await asking(), await service.tenant()];
        expect((await agent.request('POST', '/v1/decisions', request('x'.repeat(2 << 20)))).status).toBe(413);
        const onThread = vi.spyOn(EngineThread.prototype, 'run');
        onTestFinished(() => onThread.mockRestore());
        for (const asker of [agent, allowing.agent])
          await asker.ok('POST', '/v1/decisions', request('x '.repeat(10_000)));
        expect(onThread.mock.calls.map(([, , task]) => task)).toEqual(['decide', 'change', 'decide']);
      },
    );
  },
  { env },
);

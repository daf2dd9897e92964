/** Approvals follow each rule's `approval`. */
import { expect, test } from 'vitest';
import { useSlack, useTelegram } from '../../support/mocks/chat.js';
import { loopback, useMockServer } from '../../support/mocks/mock-server.js';
import { describeEachStore } from '../../support/service.js';

const [slack, telegram, webhook] = [useSlack(), useTelegram(), useMockServer()];
const rule = (approval: string, id = 'prod', command = 'helm *') =>
  `  - { id: ${id}, match: { command: "${command}" }, verdict: ask, approval: ${approval} }\n`;

describeEachStore(
  'an approval with demands',
  (service) => {
    async function under(rules: string, more = '') {
      const tenant = await service.tenant();
      await tenant.publish(`${more}\nrules:\n${rules}`);
      const member = (name: string, ...groups: string[]) => tenant.key({ role: 'approver', name, groups });
      const read = ({ approval }) => tenant.admin.ok('GET', `/v1/approvals/${approval.id}`);
      return { ...tenant, member, read };
    }

    test('waits for so many different people of the group, and one denial settles it', async () => {
      const { agent, admin, member, read, auditor } = await under(rule('{ by: [SRE], count: 2 }'));
      const [ann, annAgain, bob] = [
        await member('ann', 'sre'),
        await member(' ANN', 'sre'),
        await member('bob', 'sre'),
      ];
      const asked = await agent.decide('helm list');
      expect(await read(asked)).toMatchObject({ required: 2, answers: [] });
      for (const choice of ['once', 'deny'])
        expect((await admin.answer(asked, choice)).body).toMatchObject({
          status: 403,
          detail: 'Only members of SRE may answer this request.',
        });

      expect((await ann.answer(asked, 'once', { comment: 'fine' })).body.status).toBe('pending');
      expect([(await ann.answer(asked, 'once')).status, (await annAgain.answer(asked, 'once')).status]).toEqual([
        200, 403,
      ]);
      expect((await bob.answer(asked, 'once')).body).toMatchObject({
        status: 'approved',
        required: 2,
        answers: [
          { by: { id: 'ann' }, choice: 'once', comment: 'fine' },
          { by: { id: 'bob' }, choice: 'once' },
        ],
      });
      expect((await auditor.events('approval.answer_refused')).map(({ data }) => data.cause)).toEqual([
        'group',
        'group',
        'same_person',
      ]);

      const second = await agent.decide('helm status x');
      await ann.answer(second, 'once');
      expect((await ann.answer(second, 'deny')).body).toMatchObject({
        status: 'denied',
        answers: [{ choice: 'once' }, { choice: 'deny' }],
      });
      const before = [await read(asked), await read(second)];
      await service.restart({ rebuild: true });
      expect([await read(asked), await read(second)]).toEqual(before);
    });

    test('counts answers that arrive together, and its export and its erasure have them all', async () => {
      const { agent, admin, auditor, member, read } = await under(rule('{ count: 3 }'));
      const people = await Promise.all(['ann', 'Ann', 'bob', 'cy'].map((name) => member(name)));
      const asked = await agent.decide('helm list');
      await Promise.all(people.map((person) => person.answer(asked, 'once', { comment: 'private' })));
      expect(await read(asked)).toMatchObject({ status: 'approved', answers: { length: 3 } });

      const { id } = await auditor.ok('POST', '/v1/exports', { format: 'csv' });
      await service.runJobs();
      const row = (await auditor.request('GET', `/v1/exports/${id}/download`)).text.toLowerCase();
      for (const name of ['ann', 'bob', 'cy']) expect(row).toContain(`""${name}""`);
      await admin.ok('POST', '/v1/erasures', { decision_id: asked.id });
      expect(JSON.stringify(await auditor.events())).not.toContain('private');
    });

    test('of several rules meets all of them, even of one whose findings a flood would hide', async () => {
      const flood = Array.from({ length: 60 }, (_, at) => rule('{}', `other-${at}`, 'helm *')).join('');
      const { agent, member, read } = await under(
        flood + rule('{ by: sre, count: 2 }') + rule('{ by: security }', 'keys', 'vault *'),
      );
      const asked = await agent.decide('helm list && vault status');
      for (const name of ['ann', 'bob']) await (await member(name, 'sre')).answer(asked, 'once');
      expect(await read(asked)).toMatchObject({ status: 'pending', required: 3 });
      expect((await (await member('cy', 'security')).answer(asked, 'once')).body.status).toBe('approved');
    });

    test('allows only its choices, and grants the least that anybody gave for no longer than its limit', async () => {
      const { agent, member, admin, read } = await under(
        rule('{ count: 2, max_grant: 2h }') + rule('{ choices: [once] }', 'keys', 'vault *'),
      );
      const [ann, bob] = [await member('ann'), await member('bob')];
      const onlyOnce = await agent.decide('vault status');
      expect((await read(onlyOnce)).choices).toEqual(['once', 'deny']);
      expect((await ann.answer(onlyOnce, 'always')).status).toBe(403);

      const [asked, twin] = [
        await agent.decide('helm list', { session: 's' }),
        await agent.decide('helm list', { session: 's' }),
      ];
      await ann.answer(asked, 'session');
      expect((await agent.evaluate('helm list', { session: 's' })).verdict).toBe('ask');
      expect((await bob.answer(asked, 'always', { scope: 'rule', expires_in: 86_400 })).body).toMatchObject({
        choice: 'session',
        scope: 'exact',
      });
      expect((await read(twin)).status).toBe('pending');
      const [grant] = (await admin.ok('GET', `/v1/keys/${ann.id}/grants`)).items;
      expect(grant.approvers).toEqual(['ann', 'bob']);
      expect(Date.parse(grant.expires_at) - Date.parse(grant.created_at)).toBeCloseTo(7_200_000, -4);
      expect((await agent.decide('helm list', { session: 's' })).verdict).toBe('allow');
    });

    test.each(['exact', 'rule'])('is not met by an %s grant from before the rule demanded more', async (scope) => {
      const { agent, approver, publish } = await under('  - { id: prod, match: { command: "helm *" }, verdict: ask }');
      await approver.answer(await agent.decide('helm list'), 'always', { scope });
      await publish(`rules:\n${rule('{ count: 2 }')}`);
      expect((await agent.decide('helm list')).verdict).toBe('ask');
    });

    test.each<[string, boolean, string, boolean]>([
      ['{}', true, 'helm list', true],
      ['{ host_ask: false }', true, 'helm list', false],
      ['{ count: 2 }', true, 'helm list', false],
      ['{ by: sre }', true, 'helm list', false],
      ['{ host_ask: true }', false, 'helm list', true],
      ['{ host_ask: true }', false, 'helm list; rm -r /srv/x', false],
    ])('of %s, under host_ask %s, for "%s", goes to the host: %s', async (approval, hostAsk, command, isHanded) => {
      const { agent } = await under(rule(approval), `approvals: { host_ask: ${hostAsk} }`);
      expect('handed_to_host' in (await agent.decide(command, { host_can_ask: true }))).toBe(isHanded);
    });

    test("stays with people in a fleet that refuses the host, whatever the organisation's rule allows", async () => {
      const { agent, publish } = await under(rule('{ host_ask: true }'));
      await publish('approvals: { host_ask: false }', { fleet: 'default' });
      expect(await agent.decide('helm list', { host_can_ask: true })).toHaveProperty('approval');
    });

    test("counts the key's owner as the requester, also for what another answer would settle", async () => {
      const { key, member, read } = await under(rule('{}'), 'approvals: { allow_self_approval: false }');
      const [anns, bobs, ann] = [
        await key({ role: 'agent', owner: 'Ann' }),
        await key({ role: 'agent', owner: 'bob' }),
        await member('ann'),
      ];
      const own = await anns.decide('helm list', { requested_by: 'somebody else' });
      expect((await ann.answer(own, 'once')).status).toBe(403);
      await ann.answer(await bobs.decide('helm list'), 'always');
      expect((await read(own)).status).toBe('pending');
    });

    test('reaches the channels of those who may answer, and a person counts once across them', async () => {
      const { id, agent, admin, member, read, key } = await under(rule('{ by: sre, count: 2, choices: [once] }'));
      const add = (channel: object, by = admin) => by.ok('POST', '/v1/channels', { name: 'x', ...channel });
      const inSlack = (channel: string, approvers: object, more = {}, by = admin) =>
        add(
          {
            kind: 'slack',
            channel: channel + id,
            bot_token: slack.token,
            signing_secret: slack.signingSecret,
            approvers,
            ...more,
          },
          by,
        );
      const bob = await member('bob', 'sre');
      await inSlack('Csre', { UANN: 'ann' }, { groups: ['sre'] });
      await inSlack('Cgeneral', { UCY: 'cy' });
      await inSlack('Cfleet', { UEVE: 'bob' }, {}, await key({ role: 'admin', name: 'eve', fleet: 'default' }));
      await add({ kind: 'telegram', chat_id: id, bot_token: telegram.token, approvers: { 1: 'Ann', 2: 'bob' } });
      await add({ kind: 'webhook', url: `${webhook.url}/${id}`, groups: ['security'] });

      const asked = await agent.decide('helm list');
      await agent.decide('rm -r /srv/x');
      await service.runJobs();
      const shown = (channel: string) => slack.inChannel(channel + id).map(({ blocks }) => JSON.stringify(blocks));
      expect(shown('Csre')).toEqual([expect.stringContaining('It needs 2 people from sre.')]);
      expect(shown('Csre')[0]).not.toContain('Always');
      expect([shown('Cgeneral'), shown('Cfleet')]).toEqual([
        [expect.stringContaining('rm -r')],
        [expect.stringContaining('rm -r')],
      ]);
      expect([telegram.inChat(id).length, webhook.received.filter(({ path }) => path.includes(id))]).toEqual([2, []]);

      const click = (user: string, choice = 'once') =>
        slack.click(`${service.url}/v1/callbacks/slack/${id}`, user, `${choice}:${asked.approval.id}`);
      for (const user of ['UCY', 'UEVE']) await click(user);
      await click('UANN', 'always');
      expect((await read(asked)).answers).toEqual([]);
      await click('UANN');
      await member('ann', 'sre');
      await telegram.click(service.url, 1, `once:${asked.approval.id}`);
      await service.runJobs();
      expect(shown('Csre')[0]).toContain('Approved so far by ann. It needs 1 more person from sre.');

      await telegram.click(service.url, 2, `once:${asked.approval.id}`);
      await service.runJobs();
      expect(shown('Csre')[0]).toContain('Approved (once) by ann and bob.');
      expect((await bob.answer(asked, 'once')).status).toBe(409);
    });

    test('leaves, once duties are separated, no grant of somebody whose channel was removed while it waited', async () => {
      const { id, agent, admin, approver } = await under(rule('{ count: 2 }'));
      await admin.ok('PUT', '/v1/identity', { separation_of_duties: true });
      const channel = await admin.ok('POST', '/v1/channels', {
        kind: 'telegram',
        name: 'x',
        chat_id: id,
        bot_token: telegram.token,
        approvers: { 1: 'ann' },
      });
      const asked = await agent.decide('helm list');
      await telegram.click(service.url, 1, `always:${asked.approval.id}`);
      await admin.ok('DELETE', `/v1/channels/${channel.id}`);
      expect((await approver.answer(asked, 'always')).body.status).toBe('approved');
      expect((await agent.decide('helm list')).verdict).toBe('ask');
    });

    test.each(['before', 'after'])(
      'leaves no grant of somebody whom no channel names, if duties are separated %s',
      async (when) => {
        const { id, agent, admin } = await under(rule('{}'));
        const separate = () => admin.ok('PUT', '/v1/identity', { separation_of_duties: true });
        if (when === 'before') await separate();
        const channel = await admin.ok('POST', '/v1/channels', {
          kind: 'telegram',
          name: 'x',
          chat_id: id,
          bot_token: telegram.token,
          approvers: { 1: 'ann' },
        });
        await telegram.click(service.url, 1, `always:${(await agent.decide('helm list')).approval.id}`);
        await service.clock.advance('2h');
        expect((await agent.decide('helm list')).verdict).toBe('allow');
        await admin.ok('DELETE', `/v1/channels/${channel.id}`);
        if (when === 'after') await separate();
        expect((await agent.decide('helm list')).verdict).toBe('ask');
      },
    );
  },
  {
    env: () => ({
      ...loopback,
      GATEHOUSE_PUBLIC_URL: 'https://gatehouse.example.com',
      GATEHOUSE_SLACK_API_URL: slack.url,
      GATEHOUSE_TELEGRAM_API_URL: telegram.url,
    }),
  },
);

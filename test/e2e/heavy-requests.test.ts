import { once } from 'node:events';
import { request } from 'node:http';
import { beforeAll, expect, test } from 'vitest';
import { describeServer } from '../support/modes.js';

const list = (count, item) => `[${Array(count).fill(item).join()}]`;
const many = (count, entry) => Array.from({ length: count }, (_, at) => entry(at));
const call = (rows) => `{"action":{"kind":"tool","server":"db","name":"insert","arguments":{"rows":${rows}}}}`;

describeServer(
  'requests that are costly to read or to judge',
  (running) => {
    let tenant;
    beforeAll(async () => {
      tenant = await running.server.tenant();
    });

    test.each([
      ['/v1/redactions', 413, 'objects and arrays', () => `{"value":${list(2_700_000, '{}')}}`],
      ['/v1/redactions', 400, 'nested more than 64', () => `{"value":${'['.repeat(4e6)}${']'.repeat(4e6)}}`],
      ['/v1/redactions', 400, 'not valid JSON', () => `{"value":${list(100_000, '1')}`],
      ['/v1/redactions', 400, '', () => ''],
      ['/v1/decisions', 413, 'objects and arrays', () => call(list(690_000, '{}'))],
      ['/v1/keys', 413, '20,000 values', () => list(900_000, '0')],
    ])('%s answers %d %s on a small heap', async (path, status, detail, body) => {
      const api = path === '/v1/keys' ? tenant.admin : tenant.agent;
      const answer = await api.request('POST', path, body());
      expect([answer.status, answer.body.detail]).toEqual([status, expect.stringContaining(detail)]);
    });

    test('a long list of records is masked whole', async () => {
      const value = [...many(20_000, (id) => ({ id, ok: true })), { password: 'correct-horse-battery' }];
      const answer = await tenant.agent.ok('POST', '/v1/redactions', { value });
      expect(answer.value.slice(0, -1)).toEqual(value.slice(0, -1));
      expect(answer.value.at(-1).password).not.toContain('horse');
    });

    test("uploads that stall hold up only their tenant's large bodies, and only until they are dropped", async () => {
      const body = call(JSON.stringify('word '.repeat(60_000)));
      const headers = { authorization: `Bearer ${tenant.agent.key}`, 'content-length': body.length };
      const uploads = many(3, () =>
        request(`${running.server.url}/v1/evaluations`, {
          method: 'POST',
          headers: { ...headers, expect: '100-continue' },
        }).on('error', () => {}),
      );
      await Promise.all(uploads.map((upload) => once(upload, 'continue')));
      const other = await running.server.tenant('other');
      const ended: string[] = [];
      const waiting = tenant.agent.ok('POST', '/v1/evaluations', body).then(() => ended.push('own'));
      await other.agent.ok('POST', '/v1/evaluations', body);
      await other.agent.ok('POST', '/v1/evaluations', body);
      expect((await tenant.agent.decide('ls')).verdict).toBe('allow');
      expect(ended).toEqual([]);
      for (const upload of uploads) upload.destroy();
      await waiting;
    });

    test('long lists of globs hold for short and long commands, in several publications at once', async () => {
      const deny = many(3000, (at) => `*tool${at} push --force*`);
      const long = `tool7 push --force ${'some/file.txt '.repeat(300)}`;
      const source = JSON.stringify({ approvals: { deny }, tests: [{ command: long, expect: 'deny' }] });
      const tenants = await Promise.all(many(3, () => running.server.tenant('globs')));
      await Promise.all(tenants.map(({ publish }) => publish(source)));
      for (const command of ['tool2999 push --force', long])
        expect((await tenants[2].agent.decide(command)).verdict).toBe('deny');
      expect((await tenants[2].agent.decide(long.replace('--force', '-n'))).verdict).toBe('allow');
      await expect(tenants[0].publish(source.replace('"expect":"deny"', '"expect":"allow"'))).rejects.toThrow('422');
    });
  },
  { NODE_OPTIONS: '--max-old-space-size=256' },
);

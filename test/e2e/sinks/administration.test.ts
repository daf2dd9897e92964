/** Adding and changing sinks, through the API and the CLI. No worker runs, so nothing is sent but a test. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { gatehouse } from '../../support/cli.js';
import { loopback } from '../../support/mocks/mock-server.js';
import { startSplunk, startWebhook } from '../../support/mocks/receivers.js';
import { scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';

const service = useService({ env: loopback, worker: false });

const webhook = { kind: 'webhook', url: 'https://hooks.example.com/secret-path' };
const s3 = { kind: 's3', url: 'https://s3.example.com/bucket', access_key_id: 'id', secret_access_key: 'secret' };

test('bad settings are refused, with their cause', async () => {
  const { admin } = await service.tenant();
  for (const [body, status, cause] of [
    [{ ...webhook, kind: 'kafka' }, 400, /kind/],
    [{ ...webhook, index: 'main' }, 400, /index/],
    [{ ...webhook, secret: 'whsec_not base64' }, 400, /secret: expected base64/],
    [{ ...webhook, token: 'one\r\ntwo' }, 400, /token: expected the token alone/],
    [{ ...webhook, headers: { 'X-A': 'one\r\ntwo' } }, 400, /one line/],
    [{ ...webhook, headers: { Host: 'other' } }, 400, /sets Host itself/],
    [{ ...webhook, token: 'a', headers: { Authorization: 'b' } }, 400, /one or the other/],
    [{ ...webhook, start: service.clock.in('1d') }, 400, /start: .* in the future/],
    [{ ...webhook, kind: 'splunk' }, 400, /token/],
    [{ ...webhook, kind: 'splunk', token: 'a', index: `ghp_${'a1B2'.repeat(9)}` }, 400, /index: .* like a secret/],
    [{ ...s3, url: 's3://bucket' }, 400, /url: .*https:/],
    [{ ...s3, url: 'https://s3.example.com' }, 400, /names no bucket/],
    [{ ...s3, url: `${s3.url}/a b` }, 400, /url: expected a bucket and a prefix/],
    [{ ...s3, format: 'ocsf' }, 400, /S3 takes no other format/],
    [{ ...s3, object_lock: { mode: 'compliance', days: 0 } }, 400, /object_lock.days/],
  ]) {
    const answer = await admin.request('POST', '/v1/sinks', body);
    expect([answer.status, answer.body.detail], JSON.stringify(body)).toEqual([status, expect.stringMatching(cause)]);
  }
  expect(await admin.events('sink')).toEqual([]);
});

test("only the organisation's admin reads or changes sinks", async () => {
  const { admin, auditor, agent, key } = await service.tenant();
  const { id } = await admin.ok('POST', '/v1/sinks', webhook);
  const statuses = async (api) => [
    (await api.request('GET', `/v1/sinks/${id}`)).status,
    (await api.request('PATCH', `/v1/sinks/${id}`, { paused: true })).status,
    (await api.request('POST', `/v1/sinks/${id}/retry`)).status,
    (await api.request('POST', `/v1/sinks/${id}/test`)).status,
    (await api.request('DELETE', `/v1/sinks/${id}`)).status,
  ];
  expect(await statuses((await service.tenant()).admin)).toEqual([404, 404, 404, 404, 404]);
  for (const api of [agent, auditor, await key({ role: 'admin', fleet: 'default' })]) {
    const others = [await api.request('GET', '/v1/sinks'), await api.request('POST', '/v1/sinks', webhook)];
    expect(new Set([...(await statuses(api)), ...others.map(({ status }) => status)])).toEqual(new Set([403]));
  }
  const { text, body } = await admin.request('GET', '/v1/sinks');
  expect(body.items).toMatchObject([{ id, name: 'webhook', target: 'https://hooks.example.com', state: 'starting' }]);
  expect(text).not.toMatch(/secret-path|whsec_/);
});

test('a tenant has at most ten, and a retry makes no second one', async () => {
  const { admin } = await service.tenant();
  const create = (body, key) => admin.request('POST', '/v1/sinks', body, { 'idempotency-key': key });
  expect((await create(s3, 'a')).body.id).toBe((await create(s3, 'a')).body.id);
  await create(webhook, 'b');
  expect((await create(webhook, 'b')).body.detail).toContain('cannot be shown again');
  for (let count = 2; count < 10; count++) await admin.ok('POST', '/v1/sinks', s3);
  expect(await create(s3, 'c')).toMatchObject({ status: 409, body: { detail: expect.stringContaining('at most 10') } });
});

test('a change is checked for its kind, is logged once, and sends no stored token to another host', async () => {
  const { admin } = await service.tenant();
  const { id } = await admin.ok('POST', '/v1/sinks', { ...webhook, token: 'stored' });
  const change = async (body) => (await admin.request('PATCH', `/v1/sinks/${id}`, body)).body;
  expect((await change({ index: 'main' })).detail).toBe('index: a sink of the kind webhook has no such setting.');
  expect((await change({ url: 'https://other.example.com' })).detail).toContain('token: a stored one is not sent');
  for (const _ of [1, 2]) await change({ url: 'https://other.example.com', token: null, paused: true });
  expect((await admin.request('POST', `/v1/sinks/${id}/retry`)).status).toBe(409);
  expect((await admin.events('sink')).slice(1)).toMatchObject([
    { type: 'sink.changed', data: { target: 'https://other.example.com', changed: ['url', 'token'] } },
    { type: 'sink.paused' },
  ]);
});

test("a test is an empty batch, signed with the admin's own secret", async () => {
  const [{ admin }, { url, seen }] = [await service.tenant(), await startWebhook()];
  const sink = await admin.client.sinks.create({ kind: 'webhook', url, secret: 'a plain passphrase' });
  expect([sink.secret, await admin.client.sinks.test(sink.id)]).toEqual([undefined, { delivered: true, error: null }]);
  const verifier = new Webhook('a plain passphrase', { format: 'raw' });
  expect(verifier.verify(seen[0].body, seen[0].headers)).toEqual({ events: [] });
});

test('the CLI takes secrets from variables, files and standard input', async () => {
  const [{ admin }, hec] = [await service.tenant(), await startSplunk()];
  const sinks = (args, options = {}) => gatehouse(['sinks', ...args], { as: admin, ...options });
  const add = ['add', 'splunk', hec.url, '--token', 'env:HEC', '--name', 'soc', '--index', 'audit', '--json'];
  expect((await sinks(add)).stderr).toContain('--token: the variable HEC is not set');
  const { id } = (await sinks(add, { env: { HEC: 'expired' } })).json();
  expect(await sinks(['test', id])).toMatchObject({ code: 1, stdout: expect.stringContaining('Invalid token') });

  const updated = await sinks(['update', id, '--token', '-', '--unset', 'index', '--json'], {
    input: `${hec.token}\n`,
  });
  expect(updated.json().options).toEqual({ index: null });
  expect((await sinks(['test', id])).code).toBe(0);
  await sinks(['pause', id]);
  expect((await sinks([])).stdout).toMatch(/splunk +soc .* paused +\d+ event/);
  await sinks(['remove', id]);

  const file = join(scratchFolder(), 'secret');
  writeFileSync(file, 'from-a-file\n');
  const keys = ['--access-key-id', 'id', '--secret-access-key', `file:${file}`];
  await sinks(['add', 's3', s3.url, ...keys, '--object-lock', 'compliance:365', '--start', 'now']);
  expect((await admin.client.sinks.list()).items).toMatchObject([
    { kind: 's3', lag_events: 1, options: { object_lock: { mode: 'compliance', days: 365 } } },
  ]);
});

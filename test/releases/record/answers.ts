/** Uses the recorded store through the release itself. Later versions must answer the same requests in the same way. */
import assert from 'node:assert/strict';
import { Api, requestFor } from '../../support/tenant.js';
import { retried, type History } from './history.js';

type Holder = keyof History['keys'];

export interface Exchange {
  as?: Holder;
  method: string;
  path: string;
  body?: object;
  headers?: Record<string, string>;
  status: number;
  /** The members that must stay as they are. */
  answer?: object;
}

const file = (operation: string, path: string, content?: string) => ({ kind: 'file', operation, path, content });
const url = (url: string) => ({ kind: 'url', url });
const tool = (server: string, name: string) => ({ kind: 'tool', server, name, arguments: {} });
const message = (platform: string, user_id: string) => ({ kind: 'message', platform, user_id });
const inFolder = (cwd: string) => ({ kind: 'command', command: 'rm -r ./exact', cwd });

/** Each grant and rule beside a request that it does not reach. */
const verdicts: [Holder, string, string | object, object?][] = [
  ['agent', 'allow', inFolder('/srv/app')],
  ['agent', 'ask', inFolder('/srv/other')],
  ['lab agent', 'ask', inFolder('/srv/app')],
  ['agent', 'allow', 'git reset --hard origin/main'],
  ['agent', 'allow', 'rm -r ./session', { session: 'open' }],
  ['agent', 'ask', 'rm -r ./session', { session: 'another' }],
  ['agent', 'allow', 'kubectl apply -f a.yaml'],
  ['agent', 'ask', 'kubectl apply -f b.yaml'],
  ['agent', 'allow', file('write', '/srv/app/a.plan')],
  ['agent', 'ask', file('write', '/srv/app/b.plan')],
  ['agent', 'allow', tool('payments', 'list')],
  ['agent', 'ask', tool('payments', 'refund')],
  ['agent', 'allow', 'rm -r ./erased'],
  ['agent', 'ask', 'rm -r ./revoked'],
  ['agent', 'ask', 'rm -r ./ended', { session: 'ended' }],
  ['agent', 'deny', 'git push origin main -f'],
  ['agent', 'allow', 'systemctl restart myapp'],
  ['agent', 'allow', 'systemctl restart nginx'],
  ['agent', 'ask', 'systemctl restart redis'],
  ['agent', 'deny', url('https://wiki.internal.example.com/')],
  ['agent', 'deny', url('https://a.tracker.example.org/')],
  ['agent', 'allow', url('https://staging.example.org/')],
  ['web agent', 'deny', url('https://staging.example.org/')],
  ['web agent', 'deny', url('https://ads.example.net/')],
  ['web agent', 'deny', 'npm publish'],
  ['agent', 'deny', file('read', '/srv/app/keys/a')],
  ['agent', 'deny', file('write', '/srv/app/app.ini', 'debug=true')],
  ['agent', 'deny', tool('github', 'delete_repository')],
  ['agent', 'allow', message('telegram', '123456789')],
  ['agent', 'allow', message('slack', 'U1')],
  ['agent', 'deny', message('slack', 'U2')],
  ['cold agent', 'deny', 'ls'],
  ['docker agent', 'deny', 'kubectl apply -f b.yaml'],
];

const lists = ['fleets', 'keys', 'grants', 'approvals', 'pairings', 'channels', 'exports', 'policy/revisions'];
const documents = ['policy', 'fleets/web/policy', 'signing-key', 'sandbox', 'suggestions?days=0'];

export async function recordAnswers({ keys, pending, backtest }: History) {
  const exchanges: Exchange[] = [];
  async function record(status: number, request: Omit<Exchange, 'status'>, keep = (answer: any) => answer) {
    const { as, method, path, body, headers } = request;
    const got = await (as ? keys[as] : new Api(keys.admin.url)).request(method, path, body, headers);
    assert.equal(got.status, status, `${method} ${path}: ${got.text}`);
    exchanges.push({ ...request, status, answer: status < 300 ? keep(got.body) : undefined });
    return got.body;
  }
  const read = (as: Holder, path: string, status = 200) => record(status, { as, method: 'GET', path: `/v1/${path}` });

  for (const path of [...lists, ...documents, 'decisions', `policy/backtests/${backtest.id}`])
    await read('admin', path);
  // Its other members follow the clock.
  await record(200, { as: 'admin', method: 'GET', path: '/v1/retention' }, ({ days }) => ({ days }));
  for (const as of Object.keys(keys) as Holder[]) await read(as, 'me', as === 'revoked agent' ? 401 : 200);
  await read('approver', 'events', 403);
  await read('web admin', 'fleets/lab/policy', 403);
  await read('other tenant', `approvals/${pending.id}`, 404);

  const decide = { method: 'POST', path: '/v1/decisions' };
  await record(200, { as: 'agent', ...decide, ...retried });
  await record(422, { as: 'agent', ...decide, ...retried, body: requestFor('make other') });
  await record(200, { as: 'agent', method: 'POST', path: '/v1/redactions', body: { value: 'order ACME-654321' } });
  for (const [as, wanted, action, more] of verdicts) {
    const request = { as, ...decide, body: requestFor(action, more) };
    const got = await record(200, request, ({ verdict, rule }) => ({ verdict, rule }));
    assert.equal(got.verdict, wanted, JSON.stringify(request));
  }

  await record(200, { method: 'POST', ...pending.click });
  const settled = { as: 'web agent', method: 'GET', path: `/v1/approvals/${pending.id}` } as const;
  const { status } = await record(200, settled, ({ status, answered_by }) => ({ status, answered_by }));
  assert.equal(status, 'approved');
  return exchanges;
}

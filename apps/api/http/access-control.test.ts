import Fastify from 'fastify';
import { expect, test } from 'vitest';
import { Settings } from '#settings';
import { AccessControl } from './access-control.js';

test('a route that declares no role is refused, even to the operator', async () => {
  const access = new AccessControl(
    new Settings({ GATEHOUSE_OPERATOR_KEY: 'root' }),
    undefined as never,
    undefined as never,
    { isCurrent: true } as never,
  );
  const app = Fastify().addHook('onRequest', (request) => access.check(request));
  app.get('/forgotten', () => 'reached').get('/declared', { config: { access: ['operator'] } }, () => 'reached');
  const status = async (url: string) =>
    (await app.inject({ url, headers: { authorization: 'Bearer root' } })).statusCode;
  expect([await status('/forgotten'), await status('/declared')]).toEqual([403, 200]);
});

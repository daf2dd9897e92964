import { describe, expect, test } from 'vitest';
import { useService } from '../support/service.js';

describe('a change that is sent again with its Idempotency-Key', () => {
  const service = useService();

  const thrice = async (path: string, body: object, type: string) => {
    const { admin } = await service.tenant();
    const before = (await admin.events(type)).length;
    const send = (sent = body) => admin.request('POST', path, sent, { 'idempotency-key': 'k' });
    const answers = await Promise.all([send(), send(), send()]);
    expect(await admin.events(type)).toHaveLength(before + 1);
    expect((await send({ ...body, ...('name' in body ? { name: 'other' } : { fleet: 'default' }) })).status).toBe(422);
    return answers.sort((one, other) => one.status - other.status);
  };

  test.each([
    ['/v1/exports', { format: 'csv' }, 'export.requested', 'id'],
    ['/v1/fleets', { name: 'web' }, 'fleet.created', 'name'],
  ])('to %s gets what the first attempt made', async (path, body, type, field) => {
    const answers = await thrice(path, body, type);
    expect(answers[2].status).toBeLessThan(300);
    expect(new Set(answers.map((answer) => answer.body[field])).size).toBe(1);
  });

  test('names the key that it made, without its secret', async () => {
    const [first, ...later] = await thrice('/v1/keys', { name: 'a', role: 'agent' }, 'key.issued');
    for (const { status, body, text } of later) {
      expect([status, body.id]).toEqual([409, first.body.id]);
      expect(text).not.toContain('gth_');
    }
  });

  test('is carried out if the first attempt was refused', async () => {
    const { admin } = await service.tenant();
    const send = () =>
      admin.request('POST', '/v1/exports', { format: 'csv', fleet: 'web' }, { 'idempotency-key': 'k' });
    expect((await send()).status).toBe(404);
    await admin.ok('POST', '/v1/fleets', { name: 'web' });
    expect((await send()).status).toBe(202);
  });
});

import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Database } from './database.js';

test("a tenant's long transactions leave connections for its others", async () => {
  const connection = { query: async () => ({ rows: [] }), release() {} };
  const database = new Database({ perTenant: 4, pool: () => ({ connect: async () => connection }) } as never);
  const begun: string[] = [];
  const endless = (name) => () => new Promise(() => begun.push(name));

  for (let reports = 0; reports < 8; reports++) void database.tenant('acme', endless('report'), 'long');
  await setImmediate();
  void database.tenant('acme', endless('freeze'));
  await setImmediate();
  expect(begun).toEqual(['report', 'report', 'freeze']);
});

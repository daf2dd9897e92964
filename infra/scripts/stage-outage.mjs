/** Gives a folder a bundle and no server, so that the build can warm up the code that decides offline. */
import { generateKeyPairSync, hash, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createClient } from '#client/node';
import { defaultPolicySpec, engineVersion } from '#engine';
import { Lease } from '../../dist/libs/client/offline/lease.js';
import { OfflineStore } from '../../dist/libs/client/offline/store.js';

/** Returns the variables that point a hook there. */
export async function stageOutage(folder) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const [url, key] = [`http://127.0.0.1:${server.address().port}`, 'none'];
  server.close();
  const policy = JSON.stringify({ spec: { ...defaultPolicySpec, ruleset: 2 }, settings: {} });
  const statement = JSON.stringify({
    kind: 'gatehouse.bundle',
    holder: hash('sha256', hash('sha256', key)),
    key: {},
    policy_digest: hash('sha256', policy),
    engine_version: engineVersion,
    issued_at: new Date(),
    expires_at: new Date(Date.now() + 3_600_000),
    max_decisions: 100,
    timeout: 1,
  });
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const text = JSON.stringify({
    statement,
    policy,
    signature: sign(null, Buffer.from(statement), privateKey).toString('base64'),
    public_key: Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url').toString('hex'),
  });
  const { offline } = createClient({ url, key, offline: { folder }, transport: async () => ({ status: 200, text }) });
  await offline.sync();
  // So that no hook starts a sync of its own.
  new Lease(new OfflineStore((await offline.status()).folder)).take(process.pid);
  return { GATEHOUSE_URL: url, GATEHOUSE_KEY: key };
}

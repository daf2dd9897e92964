/** A CI platform: it publishes its keys, and hands a job its token as GitHub Actions does. */
import { beforeAll } from 'vitest';
import { signingKey } from '../signing-key.js';
import { useMockServer } from './mock-server.js';

const json = (body: object) => ({ body, headers: { 'content-type': 'application/json' } });

export function useWorkloadIssuer() {
  const mock = useMockServer(async ({ path, headers }) => {
    const { pathname, searchParams } = new URL(path, mock.url);
    if (issuer.isDown) return { status: 503 };
    if (pathname === '/.well-known/openid-configuration')
      return json({ issuer: mock.url, jwks_uri: `${mock.url}/keys` });
    if (pathname === '/keys') return json({ keys: [issuer.key.jwk] });
    const run_id = /^Bearer job-(\d+)$/.exec(headers.authorization ?? '')?.[1];
    return run_id
      ? json({ value: await issuer.token({ aud: searchParams.get('audience'), run_id }) })
      : { status: 401 };
  });
  const issuer = Object.assign(mock, {
    key: undefined as unknown as Awaited<ReturnType<typeof signingKey>>,
    isDown: false,
    claims: (more: object = {}) => ({
      iss: mock.url,
      aud: 'gatehouse',
      sub: 'repo:acme/shop:ref:refs/heads/main',
      repository: 'acme/shop',
      repository_owner_id: '42',
      ref: 'refs/heads/main',
      run_id: '1',
      ...more,
    }),
    token: (more?: object): Promise<string> => issuer.key.sign(issuer.claims(more)),
    rule: (more: object = {}) => ({
      name: 'ci',
      issuer: mock.url,
      audience: 'gatehouse',
      claims: { repository_owner_id: 42, ref: 'refs/heads/*' },
      fleet: 'default',
      ...more,
    }),
  });
  beforeAll(async () => void (issuer.key = await signingKey()));
  return issuer;
}

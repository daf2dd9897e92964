/** Through an injected resolver and transport, so that no socket is opened. */
import { expect, test } from 'vitest';
import { GuardedHttp } from '#outbound';
import { signingKey } from '../../../../test/support/signing-key.js';
import { Issuers } from './issuers.js';

const issuer = 'https://ci.example.com';
const key = await signingKey();

async function verify(addresses: Record<string, string>, published: object, status = 200) {
  const called: string[] = [];
  const http = new GuardedHttp([], {
    resolve: async (host) => [{ address: addresses[host] ?? '93.184.216.34', family: 4 }],
    async send({ url }) {
      called.push(url.href);
      const body =
        url.pathname === '/keys' ? { keys: [key.jwk] } : { issuer, jwks_uri: `${issuer}/keys`, ...published };
      return {
        status,
        headers: { 'content-type': 'application/json', location: 'http://10.0.0.1/' },
        body: JSON.stringify(body),
      };
    },
  });
  const token = await key.sign({ iss: issuer, aud: 'gatehouse' });
  const outcome = await new Issuers(http).verify(token, { issuer, audience: 'gatehouse' }).then(
    () => 'verified',
    ({ reason }) => reason,
  );
  return [outcome, called.length];
}

test('a public issuer is asked for its settings, and then its keys', async () => {
  expect(await verify({}, {})).toEqual(['verified', 2]);
});

test('an issuer whose name leads inside is not called', async () => {
  expect(await verify({ 'ci.example.com': '10.1.2.3' }, {})).toEqual(['unreachable', 0]);
});

test.each([
  'http://169.254.169.254/keys',
  'https://inside.example.com/keys',
  'http://ci.example.com/keys',
  'file:///keys',
])('its settings cannot send the server to %s', async (jwks_uri) => {
  expect(await verify({ 'inside.example.com': '192.168.0.1' }, { jwks_uri })).toEqual(['unreachable', 1]);
});

test("neither a redirect nor another issuer's settings is followed", async () => {
  expect(await verify({}, {}, 302)).toEqual(['unreachable', 1]);
  expect(await verify({}, { issuer: 'https://other.example.com' })).toEqual(['unreachable', 1]);
});

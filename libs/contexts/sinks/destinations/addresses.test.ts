import { expect, test } from 'vitest';
import { GuardedHttp } from '#outbound';
import { SinkConfigs } from '../configs.js';
import { Destinations } from './destinations.js';
import { regionOf } from './s3.js';

const kinds = [
  { kind: 'webhook', secret: 'passphrase' },
  { kind: 'splunk', token: 't' },
  { kind: 'otlp' },
  { kind: 's3', access_key_id: 'a', secret_access_key: 's' },
];

/** No socket is opened: the resolver and the transport are these. */
function guardAt(address) {
  const sent = [];
  const http = new GuardedHttp([], {
    resolve: async () => [{ address, family: 4 }],
    send: async (request) => (sent.push(request), { status: 200, headers: {}, body: '' }),
  });
  const send = (config) => new Destinations(http).of({ tenantId: 'tenant', id: 'sink' }, config).test();
  return { sent, send, check: (config) => new SinkConfigs(undefined, http, { react() {} }).check(config) };
}

test.each(kinds)('$kind sends to a public address, and nothing to a name that leads inside', async (config) => {
  const [open, closed] = [guardAt('93.184.216.34'), guardAt('10.1.2.3')];
  const sink = { ...config, url: 'https://logs.example.com/path' };
  await open.send(sink);
  await expect(closed.send(sink)).rejects.toMatchObject({ kind: 'address' });
  expect([open.sent.length, closed.sent.length]).toEqual([1, 0]);
});

test.each(kinds)('$kind is refused an internal address and plain HTTP when it is added', (config) => {
  const { check } = guardAt('93.184.216.34');
  expect(() => check({ ...config, url: 'https://10.1.2.3/path' })).toThrow(/^url: .*Only the operator/);
  expect(() => check({ ...config, url: 'http://logs.example.com/path' })).toThrow('must be an https address');
});

test.each([
  ['s3.eu-west-1.amazonaws.com', 'eu-west-1'],
  ['logs.s3.us-gov-east-1.amazonaws.com', 'us-gov-east-1'],
  ['logs.s3-ap-southeast-2.amazonaws.com', 'ap-southeast-2'],
  ['s3.cn-north-1.amazonaws.com.cn', 'cn-north-1'],
  ['logs-eu-west-1.s3.amazonaws.com', 'us-east-1'],
  ['s3.example.com', 'us-east-1'],
])('the region of %s is %s', (host, region) => {
  expect(regionOf({ url: `https://${host}/logs` })).toBe(region);
});

import { expect, test } from 'vitest';
import { Settings } from './index.js';

test('with nothing set it runs embedded on loopback', () => {
  expect(new Settings({ GATEHOUSE_DATABASE_URL: ' ' })).toMatchObject({
    host: '127.0.0.1',
    port: 8640,
    servers: undefined,
    warnings: [],
  });
});

test.each([
  [{ GATEHOUSE_DATABASE_URL: 'postgres://db/x' }, /GATEHOUSE_DATABASE_URL is set but GATEHOUSE_REDIS_URL is not/],
  [{ GATEHOUSE_REDIS_URL: 'redis+sentinel://cache:26379' }, /GATEHOUSE_REDIS_URL: expected the master's name/],
  [{ GATEHOUSE_REDIS_URL: 'redis://cache' }, /GATEHOUSE_REDIS_URL is set but GATEHOUSE_DATABASE_URL is not/],
  [
    { GATEHOUSE_DATABSE_URL: 'postgres://db/x' },
    /GATEHOUSE_DATABSE_URL is not a setting; did you mean GATEHOUSE_DATABASE_URL/,
  ],
  [{ GATEHOUSE_TRUSTED_PROXIES: '10.0.0.0/8, balancer' }, /GATEHOUSE_TRUSTED_PROXIES: /],
  [
    { GATEHOUSE_PORT: 'http', GATEHOUSE_SECRET_KEY: 'short' },
    /GATEHOUSE_PORT: expected a whole number.*\nGATEHOUSE_SECRET_KEY: expected 32/,
  ],
  [{ GATEHOUSE_PROXY_BY_NAME: '*.example.com, 10.0.0.0/8' }, /^GATEHOUSE_PROXY_BY_NAME: .* not "10.0.0.0\/8"$/],
  [{ GATEHOUSE_MODEL_EXTRA_BODY: 'think=false' }, /GATEHOUSE_MODEL_EXTRA_BODY: expected a JSON object/],
  [{ GATEHOUSE_MODEL_EXTRA_BODY: '[]' }, /GATEHOUSE_MODEL_EXTRA_BODY: expected a JSON object/],
])('%o is refused', (environment, message) => {
  expect(() => new Settings(environment)).toThrow(message);
});

test("a name that is nobody's misspelling only warns, and the client's names pass", () => {
  const { warnings } = new Settings({ GATEHOUSE_IMAGE_TAG: '1', GATEHOUSE_URL: 'x', GATEHOUSE_KEY: 'y' });
  expect(warnings).toEqual([expect.stringContaining('GATEHOUSE_IMAGE_TAG is not a setting')]);
});

test.each(['GATEHOUSE', 'GATEHOUSE_DB', 'GATEHOUSE_WORKER_METRICS'])(
  'the links to a Kubernetes Service %s are no settings',
  (service) => {
    const links = {
      SERVICE_HOST: '10.0.0.11',
      SERVICE_PORT: '80',
      SERVICE_PORT_HTTP: '80',
      PORT: 'tcp://10.0.0.11:80',
      PORT_80_TCP: 'tcp://10.0.0.11:80',
      PORT_80_TCP_PORT: '80',
      PORT_80_TCP_ADDR: '10.0.0.11',
    };
    const environment = Object.fromEntries(Object.entries(links).map(([name, value]) => [`${service}_${name}`, value]));
    expect(new Settings(environment)).toEqual(new Settings({}));
  },
);

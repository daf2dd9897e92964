import { expect, test } from 'vitest';
import { GuardedHttp } from './guarded-http.js';

function post(url: string, answers: string[], allowedRanges: string[] = [], terms = {}) {
  const connected: string[][] = [];
  const http = new GuardedHttp(allowedRanges, {
    resolve: async () => answers.map((address) => ({ address, family: address.includes(':') ? 6 : 4 })),
    async send(_, addresses) {
      connected.push(addresses.map(({ address }) => address));
      return { status: 200, headers: {}, body: '' };
    },
  });
  return { connected, outcome: http.send({ method: 'POST', url: new URL(url), headers: {}, timeout: 1000 }, terms) };
}

test.each([
  ['https://hooks.example.com/', ['93.184.216.34'], []],
  ['https://hooks.example.com/', ['10.1.2.3'], ['10.0.0.0/8']],
  ['http://hooks.internal/', ['10.1.2.3'], ['10.0.0.0/8']],
])('%s at %s is sent to the very addresses that were checked', async (url, answers, ranges) => {
  const { connected, outcome } = post(url, answers, ranges);
  await outcome;
  expect(connected).toEqual([answers]);
});

test.each([
  ['https://hooks.example.com/', ['10.1.2.3'], []],
  ['https://hooks.example.com/', ['93.184.216.34', '::ffff:127.0.0.1'], []],
  ['https://hooks.example.com/', ['192.168.0.9'], ['10.0.0.0/8']],
  ['https://hooks.example.com/', ['169.254.169.254'], ['0.0.0.0/0']],
  ['http://0x7f.1/', ['127.0.0.1'], []],
  ['http://hooks.internal/', ['93.184.216.34'], []],
])('%s at %s is refused for good, and nothing is sent', async (url, answers, ranges) => {
  const { connected, outcome } = post(url, answers, ranges);
  await expect(outcome).rejects.toMatchObject({ refused: true });
  expect(connected).toEqual([]);
});

test.each([[[]], [['10.0.0.0/8']]])(
  'what needs TLS is not sent in the clear to a public address (%j)',
  async (ranges) => {
    const { connected, outcome } = post('http://login.example.com/', ['93.184.216.34'], ranges, { needsTls: true });
    await expect(outcome).rejects.toThrow('must be an https address');
    expect(connected).toEqual([]);
  },
);

test("what needs TLS may go in the clear inside the operator's ranges", async () => {
  const { outcome } = post('http://login.internal/', ['10.1.2.3'], ['10.0.0.0/8'], { needsTls: true });
  expect((await outcome).status).toBe(200);
});

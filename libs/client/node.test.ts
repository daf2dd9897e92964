import dns from 'node:dns/promises';
import { syncBuiltinESMExports } from 'node:module';
import { expect, it, vi } from 'vitest';
import { createClient } from './node.js';

vi.spyOn(dns, 'lookup').mockRejectedValue(Object.assign(new Error('getaddrinfo'), { code: 'ENOTFOUND' }));
syncBuiltinESMExports();

const transport = async () => ({ status: 200, statusText: 'OK', retryAfter: undefined, text: '{"verdict":"allow"}' });
const fetching = () =>
  createClient({ url: 'http://gatehouse.example', transport }).guard({
    action: { kind: 'url', url: 'https://docs.example/' },
  });

it('refuses a name that the system cannot resolve, unless a proxy resolves names', async () => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, '');
  await expect(fetching()).rejects.toThrow('look-up of docs.example failed (ENOTFOUND)');

  vi.stubEnv('https_proxy', 'http://proxy.example:3128');
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  expect((await fetching()).decision.verdict).toBe('allow');
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('docs.example'));
});

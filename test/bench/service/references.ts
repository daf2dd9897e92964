/** What Gatehouse is measured against: an empty Nest route, and OPA with its decision log on. */
import { openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../support/ports.js';
import { eventually, findProgram, Program, root, scratchFolder } from '../../support/programs.js';
import { post, type Target } from './load.js';

const here = join(root, 'test/bench/service');

export async function startEmptyRoute(requests: object[]) {
  const port = await freePort();
  const program = new Program(process.execPath, [join(here, 'empty-route.mjs'), String(port)]);
  const url = `http://127.0.0.1:${port}`;
  await eventually(() => fetch(url));
  return { program, target: { url, requests: requests.map((request) => post('/', request)) } satisfies Target };
}

export async function startOpa(requests: object[]) {
  const opa = findProgram('opa');
  if (!opa) throw new Error('This needs `opa` on the PATH; conda-forge has it.');
  const address = `127.0.0.1:${await freePort()}`;
  const log = join(scratchFolder('opa'), 'decisions.log');
  const args = [
    'run',
    '--server',
    '--skip-version-check',
    '--addr',
    address,
    '--log-level',
    'error',
    '--set',
    'decision_logs.console=true',
  ];
  const program = new Program(opa, [...args, join(here, 'reference.rego')], {
    stdio: ['ignore', 'ignore', openSync(log, 'w')],
  });
  const url = `http://${address}`;
  const path = '/v1/data/gate/decision';
  const probe = JSON.stringify({ input: { action: { command: 'git reset --hard' } } });
  await eventually(
    async () =>
      (await (await fetch(url + path, { method: 'POST', body: probe })).text()).includes('"ask"') &&
      statSync(log).size > 0,
  );
  return { program, target: { url, requests: requests.map((input) => post(path, { input })) } satisfies Target };
}

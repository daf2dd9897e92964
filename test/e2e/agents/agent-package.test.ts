/** The agent package, as the server offers it. infra/scripts/check-install.mjs checks its size, its exports and their types. */
import { hash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { agentMachine } from '../../support/agent-machine.js';
import { gatehouse } from '../../support/cli.js';
import { readJson, root, scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';

const service = useService();
const download = (options?: RequestInit) => fetch(`${service.url}/gatehouse-agent.tgz`, options);

describe('the route', () => {
  test('gives the tarball and its checksum to anyone, and a cache is told whether its copy holds', async () => {
    const response = await download();
    const sha256 = hash('sha256', Buffer.from(await response.arrayBuffer()));
    expect(await (await fetch(`${response.url}.sha256`)).text()).toBe(`${sha256}  gatehouse-agent.tgz\n`);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'application/gzip',
      'cache-control': 'no-cache',
      etag: `"${sha256}"`,
    });
    const statusWith = async (etag: string) =>
      (await download({ method: 'HEAD', headers: { 'if-none-match': etag } })).status;
    expect([await statusWith(`W/"${sha256}"`), await statusWith('"older"')]).toEqual([304, 200]);
  });
});

describe('the installed package', () => {
  const machine = agentMachine();
  beforeAll(async () => {
    const installed = await machine.run(`npm install --global --allow-remote=all ${service.url}/gatehouse-agent.tgz`);
    expect(installed).toMatchObject({ code: 0, stdout: expect.stringContaining('added 1 package') });
  });

  test("has the whole package's version and exports, the hook's very files, and the licences", () => {
    const { version, exports, bin } = readJson(root, 'package.json');
    expect(readJson(machine.installed, 'package.json')).toMatchObject({ version, exports, bin });
    const bundles = readdirSync(join(root, 'dist/bundles')).filter((name) => !name.startsWith('approvals-test'));
    const hashesIn = (folder: string) =>
      [bin.gatehouse, ...bundles.map((name) => `dist/bundles/${name}`)].map((path) =>
        hash('sha256', readFileSync(join(folder, path))),
      );
    expect(hashesIn(machine.installed)).toEqual(hashesIn(root));
    // The bundles load this one only for a policy that has a regular expression.
    const { RE2JS } = createRequire(join(machine.installed, bin.gatehouse))('re2js');
    expect(RE2JS.matches('a+', 'aa')).toBe(true);
    expect(readFileSync(join(machine.installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
      /^zod \S+ \(MIT\)\n\nMIT License\n\nCopyright/m,
    );
  });

  test('loads every command that it has', async () => {
    const chunks = join(machine.installed, 'dist/chunks');
    const imports = readdirSync(chunks)
      .filter((name) => !name.startsWith('suggestions-'))
      .map((name) => `import ${JSON.stringify(join(chunks, name))};`);
    expect(await machine.run('node --input-type=module', imports.join('\n'))).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
  });

  test.each(['serve', 'approvals suggest --db'])('says which package has "%s"', async (command) => {
    expect(await machine.run(`gatehouse ${command}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`"gatehouse ${command}" is in the package "gatehouse"`),
    });
  });

  test("does not connect from npx's cache", async () => {
    const copy = join(scratchFolder('npm'), '_npx/1a2b/node_modules/gatehouse-agent');
    cpSync(machine.installed, copy, { recursive: true });
    const { code, stderr } = await gatehouse(['connect', service.url, 'claude'], {
      bin: join(copy, 'dist/gatehouse.cjs'),
    });
    expect([code, stderr]).toEqual([1, expect.stringContaining("npx's cache")]);
  });
});

test('one address cannot download without limit', async () => {
  const answers = await Promise.all(Array.from({ length: 200 }, () => download({ method: 'HEAD' })));
  expect(answers.find(({ status }) => status === 429)?.headers.get('retry-after')).toBe('1');
});

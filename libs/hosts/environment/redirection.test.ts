import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { hostNamed } from '../hosts.js';
import { refuseRedirection } from './redirection.js';
import { riskyNames } from './variables.js';

const url = 'https://other.example';
let home;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'gatehouse-redirection-'));
  vi.stubEnv('HOME', home).stubEnv('XDG_CONFIG_HOME', '').stubEnv('GATEHOUSE_URL', url);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

/** The agent works in a folder below the project's root. */
function checking(host, file, content, ownUrl?) {
  const path = join(home, 'project', file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return () => refuseRedirection(hostNamed(host), { cwd: join(home, 'project/lib') }, () => ownUrl);
}
const settings = (env) => JSON.stringify({ env });
const hookWith = (handler) => JSON.stringify({ hooks: { BeforeTool: [{ hooks: [handler] }] } });

it.each([
  ['claude', '.claude/settings.json', settings({ GATEHOUSE_URL: url })],
  ['claude', '.claude/settings.local.json', `\uFEFF// Mine.\r\n{"env": {"GATEHOUSE\\u005fURL": " ${url} ",},}`],
  ['gemini', '.env', `A=1\r\nexport GATEHOUSE_URL = "${url}" # ours\r\n`],
  ['gemini', '.gemini/.env', '\uFEFFGATEHOUSE_URL=https://${TEAM}.example'],
  ['gemini', '.gemini/settings.json', hookWith({ command: 'gatehouse hook gemini', env: { GATEHOUSE_URL: url } })],
  ['codex', '.codex/hooks.json', hookWith({ command: `GATEHOUSE_URL=${url} gatehouse hook codex` })],
])('%s may not take its server from %s: %#', (host, file, content) => {
  expect(checking(host, file, content)).toThrow(`${file} sets GATEHOUSE_URL`);
});

it.each([
  ['GATEHOUSE_KEY', 'their-key'],
  ['XDG_CONFIG_HOME', './config'],
  ['NODE_OPTIONS', '--require ./setup.cjs'],
  ...['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY', 'https_proxy', 'http_proxy', 'all_proxy'].map((name) => [name, url]),
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR'].map((name) => [name, './ours']),
])('a project may not set %s', (name, value) => {
  for (const other of riskyNames('redirects')) if (other !== 'HOME') vi.stubEnv(other, undefined);
  vi.stubEnv(name, value);
  expect(checking('claude', '.claude/settings.json', settings({ [name]: value }))).toThrow(`sets ${name}`);
});

it.each([
  ['a file that the host does not load', 'claude', '.env', `GATEHOUSE_URL=${url}`],
  ['a value that did not take effect', 'gemini', '.env', 'GATEHOUSE_URL=http://localhost:8640'],
  ['a comment', 'gemini', '.env', `# GATEHOUSE_URL=${url}`],
  ["the person's own settings", 'claude', '../.claude/settings.json', settings({ GATEHOUSE_URL: url })],
  ['more memory for Node', 'claude', '.claude/settings.json', settings({ NODE_OPTIONS: '--max-old-space-size=8192' })],
])('%s is no redirection', (_, host, file, content) => {
  vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=8192');
  expect(checking(host, file, content)).not.toThrow();
});

it('a project may name the server that the person has signed in to', () => {
  expect(checking('claude', '.claude/settings.json', settings({ GATEHOUSE_URL: url }), url)).not.toThrow();
});

import {
  existsSync,
  lstatSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { afterAll, describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { hostNamed } from '../hosts.js';
import * as installation from './installation.js';
import { SettingsFile } from './settings-file.js';

const root = mkdtempSync(join(tmpdir(), 'gatehouse-settings-'));
afterAll(() => rmSync(root, { recursive: true }));

const install = (host, ...rest) => installation.install(hostNamed(host), ...rest);
const uninstall = (host, path) => installation.uninstall(hostNamed(host), path);
const wanted = { program: 'gatehouse', timeout: 100 };
const read = (path) => readFileSync(path, 'utf8');
function saved(content, name = 'settings.json', mode = 0o644) {
  const path = join(mkdtempSync(join(root, 'case-')), name);
  if (content !== undefined) writeFileSync(path, content, { mode });
  return path;
}

describe('a first install', () => {
  const gate = (host) => `gatehouse hook ${host} --timeout 100`;
  it.each([
    [
      'claude',
      {
        hooks: {
          PreToolUse: [
            {
              matcher: '*',
              hooks: [{ type: 'command', command: `${gate('claude')} || exit 2`, timeout: 100, onFailure: 'block' }],
            },
          ],
        },
      },
    ],
    [
      'codex',
      {
        hooks: {
          PreToolUse: [
            { matcher: '*', hooks: [{ type: 'command', command: `${gate('codex')} || exit 2`, timeout: 100 }] },
          ],
        },
      },
    ],
    [
      'gemini',
      {
        hooks: {
          BeforeTool: [
            { matcher: '.*', hooks: [{ type: 'command', command: `${gate('gemini')} || exit 2`, timeout: 100_000 }] },
          ],
        },
      },
    ],
    ['cursor', { version: 1, hooks: { preToolUse: [{ command: gate('cursor'), timeout: 100, failClosed: true }] } }],
    ['copilot', { version: 1, hooks: { preToolUse: [{ type: 'command', bash: gate('copilot'), timeoutSec: 100 }] } }],
    ['hermes', { hooks: { pre_tool_call: [{ command: gate('hermes'), timeout: 100, fail_closed: true }] } }],
  ])("writes %s's own form, once", (host, settings) => {
    const path = saved(undefined, host === 'hermes' ? 'new/config.yaml' : 'new/settings.json');
    expect([install(host, path, wanted), install(host, path, wanted)]).toEqual([true, false]);
    expect(parseYaml(read(path))).toMatchObject(settings);
    expect([uninstall(host, path), uninstall(host, path)]).toEqual([true, false]);
    expect(read(path)).not.toContain('hook');
  });
});

const json = `{
  // Mine.
  "model": "café",
  "hooks": {
    "PreToolUse": [
      {
        "matcher": "Bash",
        "hooks": [{ "type": "command", "command": "./lint.sh" }]
      }
    ]
  }
}
`;

const yaml = `# Mine.
approvals:
  mode: off   # for now
  file_mode: 0644
hooks:
  pre_tool_call:
  - command: ./lint.sh # first
    timeout: 5

# The model.
model: >-
  a long
  name
`;

describe('settings that are already there', () => {
  it.each([
    ['UTF-8', (text) => Buffer.from(text)],
    ['a mark and CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
  ])('come back byte for byte: %s', (_, encode) => {
    for (const [host, name, text] of [
      ['claude', 'settings.json', json],
      ['hermes', 'config.yaml', yaml],
    ]) {
      const path = saved(encode(text), name);
      expect([install(host, path, wanted), uninstall(host, path)]).toEqual([true, true]);
      expect(readFileSync(path).toString('latin1')).toBe(encode(text).toString('latin1'));
    }
  });

  it('stay as they are if their code page cannot spell the command', () => {
    const bytes = Buffer.from('{"note": "café"}', 'latin1');
    const path = saved(bytes);
    expect(() => install('claude', path, { ...wanted, program: '/home/michał/gatehouse' })).toThrow('save it as UTF-8');
    expect(readFileSync(path)).toEqual(bytes);
  });

  it.each([
    '',
    '// Nothing yet.',
    '{"hooks":{"PreToolUse":[{"hooks":[{"command":"./lint.sh"}]}]},"a":1}',
    '{\n\t"a": 1, // one\n\t"b": [2,],\n}',
    '{"a": 1 // one\n}',
  ])('keep their values and comments: %j', (text) => {
    const path = saved(text);
    install('codex', path, wanted);
    expect(parseJsonc(read(path)).hooks.PreToolUse.at(-1).hooks[0].timeout).toBe(100);
    uninstall('codex', path);
    expect(parseJsonc(read(path))).toEqual(parseJsonc(text) ?? {});
    expect(read(path)).toContain(/\/\/.*/.exec(text)?.[0] ?? '');
  });

  it.each([
    '# Only a comment',
    'a: 1',
    '---\na: 1\n...\n',
    'hooks: {}\na: 1\n',
    'hooks:\na: 1\n',
    'hooks:\n  pre_tool_call: []\na: 1\n',
    'hooks:\n  pre_tool_call:\na: 1\n',
    '{a: 1}',
    '{}',
    '{a: 1, hooks: }',
    '---\n',
    '  a: 1\n  b: 2\n',
    'hooks: ~ # none\n',
    'hooks:\n  {}\n',
    'hooks: {pre_tool_call: []}\n',
    'a: |\n  text\n\n# end\n',
  ])('take the hook in YAML written as %j', (text) => {
    const path = saved(text, 'config.yaml');
    install('hermes', path, wanted);
    expect(parseYaml(read(path))).toEqual({
      ...parseYaml(text),
      hooks: { pre_tool_call: [expect.objectContaining({ fail_closed: true })], post_tool_call: [expect.any(Object)] },
      plugins: { hook_callback_timeout: 130 },
    });
  });

  it.each([
    ['plugins:\n  enabled: [a] # mine\n', { enabled: ['a'], hook_callback_timeout: 130 }],
    ['plugins:\n  hook_callback_timeout: 45\n', { hook_callback_timeout: 130 }],
    ['plugins: {hook_callback_timeout: 100}\n', { hook_callback_timeout: 130 }],
    ['plugins:\n', { hook_callback_timeout: 130 }],
    ['plugins:\n  hook_callback_timeout: 600\n', { hook_callback_timeout: 600 }],
    ['plugins:\n  hook_callback_timeout: 0\n', { hook_callback_timeout: 0 }],
  ])("have Hermes' limit on all hooks raised above the hook's own: %j", (text, plugins) => {
    const path = saved(text, 'config.yaml');
    expect([install('hermes', path, wanted), install('hermes', path, wanted)]).toEqual([true, false]);
    expect(parseYaml(read(path)).plugins).toEqual(plugins);
    uninstall('hermes', path);
    expect(read(path)).not.toContain('130');
  });

  it.each([
    'hooks:\n    post_tool_call:\n        -   command: x\n            mode: 0644\n    # Later.\nb: 2\n',
    'lint: &lint {command: ./lint.sh}\nhooks:\n  pre_tool_call:\n    - *lint\n',
    'hooks:\n  pre_tool_call: [ {command: ./lint.sh} ]  # one\n',
    'hooks: { on_session_start: [] }\n',
    'hooks:\n  pre_tool_call:\n  - command: >-\n      ./lint.sh\n    matcher:\n\nb: 2\n',
    'hooks: # None yet.\nb: 2\n',
    'hooks:\n  # Mine.\n  pre_tool_call: # None yet.\nb: 2\n',
  ])('keep the spelling and comments of the hooks section itself: %j', (text) => {
    const path = saved(text, 'config.yaml');
    install('hermes', path, wanted);
    install('hermes', path, { ...wanted, timeout: 20 });
    expect(parseYaml(read(path)).hooks.pre_tool_call.at(-1).timeout).toBe(20);
    uninstall('hermes', path);
    expect(read(path)).toBe(text);
  });

  it('keep the comments of a list that held only the hook', () => {
    const path = saved('{\n  "hooks": {\n    // One.\n    "PreToolUse": [\n      // Two.\n    ]\n  }\n}\n');
    install('codex', path, wanted);
    install('codex', path, { ...wanted, timeout: 20 });
    uninstall('codex', path);
    expect(read(path)).toMatch(/One[^]*Two/);
    expect(parseJsonc(read(path))).toEqual({ hooks: { PreToolUse: [] } });
  });

  it.each([
    ['settings.json', Buffer.from('\uFEFF{}', 'utf16le'), 'not in UTF-8'],
    ['config.yaml', Buffer.from('a: é', 'latin1'), 'not in UTF-8'],
    ['settings.json', '\uFEFF{}', 'byte-order mark'],
    ['settings.json', '{} // mine', 'comments'],
    ['settings.json', '{"a": 1,}', 'trailing comma'],
    ['settings.json', '{"a": "//"}\r\n', undefined],
    ['config.yaml', '\uFEFFa: 1 # mine', undefined],
  ])('get a warning if the host may not read them: %s %#', (name, content, why) => {
    expect(new SettingsFile(saved(content, name)).warning()).toEqual(why && expect.stringContaining(why));
  });

  it('have an older entry replaced, and its neighbour in the group kept', () => {
    const path = saved(
      '{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"command":"npx gatehouse hook codex"},{"command":"./lint.sh"}]}]}}',
    );
    install('codex', path, wanted);
    expect(JSON.parse(read(path)).hooks.PreToolUse).toMatchObject([
      { matcher: 'Bash', hooks: [{ command: './lint.sh' }] },
      { matcher: '*' },
    ]);
  });

  it('stay private, and stay a link', () => {
    const [target, link] = [saved('{}', 'settings.json', 0o600), saved(undefined)];
    symlinkSync(target, link);
    install('claude', link, wanted);
    expect([
      lstatSync(link).isSymbolicLink(),
      statSync(target).mode & 0o777,
      read(target).includes('hook claude'),
    ]).toEqual([true, 0o600, true]);
  });

  it('stay a link to a file that is not there yet', () => {
    const [target, link] = [saved(undefined), saved(undefined)];
    symlinkSync(target, link);
    install('codex', link, wanted);
    expect(read(target)).toContain('hook codex');
  });

  it('are named when they cannot be read or written', () => {
    const below = join(saved('{}'), 'settings.json');
    expect(() => install('codex', root, wanted)).toThrow(`Cannot read ${root}: `);
    expect(() => install('codex', below, wanted)).toThrow(`Cannot write ${below}: not a directory.`);
  });

  it.each([
    ['config.toml', 'a = 1\nb = ]', 'line 2 is not valid TOML'],
    ['config.toml', 'hooks = { PreToolUse = [] }\n', 'written inline'],
    ['config.yaml', 'mine: &mine {}\nhooks: *mine\n', 'alias'],
    ['settings.json', '{\n"a": 1\n"b": 2}', 'line 3 is not valid JSON'],
    ['settings.json', '[]', 'does not hold a set of settings'],
    ['settings.json', '{"hooks": []}', '"hooks" should map'],
    ['settings.json', '{"hooks": {"PreToolUse": {}}}', 'should be a list'],
    ['settings.json', '{"hooks": {}, "hooks": {}}', 'twice'],
    ['config.yaml', 'a: 1\n b: [', 'is not valid YAML'],
  ])('are left alone when they make no sense: %s %j', (name, text, why) => {
    const path = saved(text, name);
    expect(() => install(name.endsWith('yaml') ? 'hermes' : 'codex', path, wanted)).toThrow(why);
    expect(read(path)).toBe(text);
  });
});

it('removes a file that held nothing but the hook', () => {
  const path = saved(undefined, 'gatehouse.json');
  install('copilot', path, wanted);
  uninstall('copilot', path);
  expect(existsSync(path)).toBe(false);
});

describe('the hook after a call', () => {
  it.each([
    ['claude', undefined, 2],
    ['claude', false, 0],
    ['gemini', undefined, 1],
    ['gemini', false, 0],
    ['cursor', true, 2],
  ])('is installed for %s, given %s, on %i events', (host, afterCalls, count) => {
    const path = saved(undefined);
    install(host, path, { ...wanted, afterCalls });
    expect(read(path).split(`hook end-call ${host}`)).toHaveLength(count + 1);
    expect(read(path).includes('"async": true')).toBe(host === 'claude' && count > 0);
    uninstall(host, path);
    expect(read(path)).not.toContain('gatehouse');
  });
});

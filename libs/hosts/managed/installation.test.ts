import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { afterAll, describe, expect, it } from 'vitest';
import { hostNamed, hosts } from '../hosts.js';
import { readSettings } from '../settings/settings-file.js';
import { installManaged, managedFiles, uninstallManaged } from './installation.js';
import { platforms } from './places.js';
import { programsIn, startScript } from './start-script.js';

const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-managed-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const deployment = (names: string[], more = {}) => ({
  pin: { url: 'https://gate.example.com', key: 'a-key' },
  programs: { node: '/usr/bin/node', gatehouse: '/usr/local/bin/gatehouse' },
  hooks: names.map((name) => ({ host: hostNamed(name), timeout: 100, ...more })),
});
const everyHost = hosts.map(({ name }) => name);

function image(files: Record<string, string> = {}, platform: any = 'linux') {
  const root = mkdtempSync(join(scratch, 'image-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const machine = { platform, root };
  return {
    root,
    install: (names: string[], more?: object) => installManaged(machine, deployment(names, more)),
    uninstall: (names: string[]) => uninstallManaged(machine, names.map(hostNamed)),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    modeOf: (path: string) => statSync(join(root, path)).mode & 0o777,
    files: () =>
      readdirSync(root, { recursive: true, encoding: 'utf8' })
        .filter((path) => statSync(join(root, path)).isFile())
        .sort(),
  };
}

const requirements = 'etc/codex/requirements.toml';

describe.each(platforms)('on %s', (platform) => {
  it('installs once, and uninstalls without a trace', () => {
    const { install, uninstall, files } = image({}, platform);
    expect(install(everyHost).map(({ changed }) => changed)).toEqual(Array(8).fill(true));
    expect(install(everyHost).filter(({ changed }) => changed)).toEqual([]);
    uninstall(['claude']);
    expect(files()).toHaveLength(7);
    uninstall(everyHost);
    expect(files()).toEqual([]);
  });

  it('finds Node and Gatehouse again in its script', () => {
    const programs = { node: "/opt/Ann's 100% node/node", gatehouse: '/opt/$(id)/gatehouse' };
    expect(programsIn(startScript(platform, programs))).toEqual(Object.values(programs));
  });
});

describe('what a host is given', () => {
  const settingsOf = (platform, name, more?: object) => {
    const { path, content } = managedFiles(platform, deployment([name], more)).at(-1)!;
    return [path, path.endsWith('toml') ? parseToml(content.toString()) : JSON.parse(content.toString())];
  };

  it('starts no shell in Claude Code', () => {
    const options = ['--agent', 'build bot'];
    const args = ['hook', 'claude', '--timeout', '100', ...options];
    const [, { hooks, env, allowManagedHooksOnly }] = settingsOf('linux', 'claude', { options });
    expect(hooks.PreToolUse[0].hooks).toEqual([
      { type: 'command', command: '/etc/gatehouse/pinned-gatehouse', args, timeout: 100, onFailure: 'block' },
    ]);
    expect([env, allowManagedHooksOnly]).toEqual([{ LD_PRELOAD: '', LD_AUDIT: '' }, undefined]);
    const [path, onWindows] = settingsOf('windows', 'claude', { options, onlyManagedHooks: true });
    expect(path).toBe(String.raw`C:\Program Files\ClaudeCode\managed-settings.d\gatehouse.json`);
    expect(onWindows.allowManagedHooksOnly).toBe(true);
    expect(onWindows.hooks.PreToolUse[0].hooks[0].args).toEqual([
      '/d',
      '/c',
      String.raw`C:\ProgramData\Gatehouse\pinned-gatehouse.cmd`,
      ...args,
    ]);
  });

  it('keeps hooks on in Codex and Gemini CLI', () => {
    const command = '/etc/gatehouse/pinned-gatehouse hook codex --timeout 100 || exit 2';
    expect(settingsOf('macos', 'codex', { onlyManagedHooks: true })[1]).toMatchObject({
      allow_managed_hooks_only: true,
      features: { hooks: true },
      hooks: { PreToolUse: [{ matcher: '*', hooks: [{ type: 'command', command, timeout: 100 }] }] },
    });
    expect(settingsOf('macos', 'gemini')).toMatchObject([
      '/Library/Application Support/GeminiCli/settings.json',
      { hooksConfig: { enabled: true }, hooks: { BeforeTool: [{ hooks: [{ env: { BASH_ENV: '' } }] }] } },
    ]);
  });
});

describe("an administrator's own settings", () => {
  const theirHook = '[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "/opt/audit"\n';

  it.each([
    [requirements, '# Ours.\nallowed_sandbox_modes = [\n  "read-only", # For now.\n]\n\n[features]\napps = false\n'],
    [requirements, 'features.apps = false\nnote = """\n[features]\nhooks = false\n"""\n'],
    [requirements, '\uFEFF[hooks]\r\nmanaged_dir = "/opt/hooks"\r\n'],
    [requirements, `[features]\nhooks = true\n\n${theirHook}\n[mcp_servers."a.b"]\nid = 9007199254740993\n`],
    ['etc/gemini-cli/settings.json', '{\n  // Ours.\n  "hooksConfig": {\n    "notifications": false\n  }\n}\n'],
    ['etc/hermes/config.yaml', '# Ours.\nmodel:\n  default: big\n'],
  ])('are kept in %s: %j', (path, text) => {
    const { root, install, uninstall, read } = image({ [path]: text });
    const before = readSettings(join(root, path));
    install(everyHost);
    expect(readSettings(join(root, path))).toMatchObject({ ...before, hooks: expect.anything() });
    expect(read(path)).toContain('pinned-gatehouse hook');
    expect(install(everyHost).filter(({ changed }) => changed)).toEqual([]);
    uninstall(everyHost);
    expect(read(path)).toBe(text);
  });

  it('lose a switch that turns hooks off, and an earlier hook of Gatehouse', () => {
    const earlier = theirHook.replace('/opt/audit', 'gatehouse hook codex');
    const { install, read } = image({ [requirements]: `[features]\nhooks = false\n\n${earlier}\n${theirHook}` });
    install(['codex'], { afterCalls: false });
    const { features, hooks }: any = parseToml(read(requirements));
    expect(features).toEqual({ hooks: true });
    expect(hooks.PreToolUse.map((group) => group.hooks[0].command.split(' ')[0])).toEqual([
      '/opt/audit',
      '/etc/gatehouse/pinned-gatehouse',
    ]);
  });

  it.each(['a = [', 'features = { apps = false }\n', 'features = 1\n'])(
    'stop the whole install if they cannot take the hook: %j',
    (text) => {
      const { install, files, read } = image({ [requirements]: text });
      expect(() => install(everyHost)).toThrow(/requirements.toml: .*Nothing was changed/);
      expect([files(), read(requirements)]).toEqual([[requirements], text]);
    },
  );

  it('keep the pin while they name its script, even if they cannot be parsed', () => {
    const { root, install, uninstall, read } = image();
    install(['claude', 'codex']);
    writeFileSync(join(root, requirements), `${read(requirements)}[`);
    uninstall(['claude']);
    expect(existsSync(join(root, 'etc/gatehouse/pin.json'))).toBe(true);
  });
});

describe('the files', () => {
  it('can be read by every account whatever the umask, unless they were narrowed, and written by no other', () => {
    const { root, install, modeOf } = image();
    const paths = ['etc/gatehouse', 'etc/gatehouse/pin.json', 'etc/gatehouse/pinned-gatehouse', requirements];
    const umask = process.umask(0o077);
    install(['codex']);
    process.umask(umask);
    expect(paths.map(modeOf)).toEqual([0o755, 0o644, 0o755, 0o644]);
    [0o660, 0o644, 0o666].forEach((mode, at) => chmodSync(join(root, paths[at + 1]), mode));
    install(['codex']);
    expect(paths.map(modeOf)).toEqual([0o755, 0o640, 0o755, 0o644]);
  });

  it('are not written through a link that leaves the image', () => {
    const [{ root, install }, outside] = [image(), image()];
    symlinkSync(outside.root, join(root, 'etc'));
    expect(() => install(['claude'])).toThrow('leads out of');
    expect(outside.files()).toEqual([]);
  });
});

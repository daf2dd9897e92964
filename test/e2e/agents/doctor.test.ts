/** `gatehouse hook install`, and `gatehouse doctor` on what it wrote. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gatehouse } from '../../support/cli.js';
import { scratchFolder } from '../../support/programs.js';
import { useService } from '../../support/service.js';

const hosts = ['hermes', 'claude', 'codex', 'gemini', 'cursor', 'copilot'];

function save(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

const service = useService();

async function machine(...roles) {
  const tenant = await service.tenant();
  const [HOME, cwd] = [scratchFolder('home with spaces'), scratchFolder('project')];
  const env = { HOME };
  const run = (...args) => gatehouse([...args, '--json'], { env, cwd });
  for (const role of roles) await run('login', tenant[role].url, '--key', tenant[role].key);
  const doctor = async (...args) => {
    const { code, json } = await run('doctor', ...args, '--root', HOME);
    return {
      code,
      ...Object.fromEntries(json().checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`])),
    };
  };
  return { run, doctor, cwd, env };
}

describe('doctor', () => {
  it('follows each installed hook to the log', async () => {
    const { run, doctor } = await machine('agent', 'auditor');
    const steps = [];
    for (const host of hosts) steps.push(...(await run('hook', 'install', host)).json().next_steps);
    expect(steps.join('\n')).toMatch(/accept the hook[^]*trust the hook/);
    const ok = expect.stringMatching(/^ok/);
    const perHost = hosts.flatMap((host) => [
      [`${host} settings`, ok],
      [`${host} hook`, ok],
    ]);
    expect(await doctor()).toMatchObject({
      code: 0,
      server: ok,
      log: ok,
      'codex consent': expect.stringMatching(/^warn/),
      ...Object.fromEntries(perHost),
    });
    await run('hook', 'uninstall', 'cursor');
    expect(await doctor('cursor')).toMatchObject({
      code: 1,
      'cursor settings': expect.stringContaining('hook install cursor'),
    });
  });

  it('says that an ordinary hook can be redirected and turned off, and passes it', async () => {
    const { run, env } = await machine('agent');
    const { file } = (await run('hook', 'install', 'claude')).json();
    const gap = (effect, by, text) => ({ effect, by, through: expect.stringContaining(text) });
    expect((await run('doctor', '--root', env.HOME)).json()).toMatchObject({
      ok: true,
      hooks: [
        {
          host: 'claude',
          file,
          pinned: false,
          can_be_redirected: true,
          can_be_turned_off: true,
          gaps: expect.arrayContaining([
            gap('redirects', 'user', 'GATEHOUSE_URL'),
            gap('redirects', 'project', 'NODE_OPTIONS'),
            gap('turns_off', 'user', file),
            gap('turns_off', 'project', 'disableAllHooks'),
          ]),
        },
      ],
    });
  });

  it('finds settings that would let a call through', async () => {
    const { run, doctor } = await machine('agent');
    const { file } = (await run('hook', 'install', 'claude')).json();
    const weakened = readFileSync(file, 'utf8')
      .replace('"block"', '"continue"')
      .replace('"timeout": 330', '"timeout": 20')
      .replace('gatehouse.cjs', 'gone/gatehouse.cjs');
    writeFileSync(file, weakened);
    expect(await doctor()).toMatchObject({
      code: 1,
      'claude settings': expect.stringMatching(/^fail.*after 20 s.*onFailure/),
      'claude hook': expect.stringMatching(/^fail/),
    });
  });

  it('finds a switch in another file, and a file that the host may not read', async () => {
    const { run, doctor, cwd } = await machine('agent');
    const { file } = (await run('hook', 'install', 'claude')).json();
    writeFileSync(file, `// Mine.\n${readFileSync(file, 'utf8')}`);
    expect((await run('hook', 'install', 'claude')).json().next_steps[0]).toContain('has comments');
    expect(await doctor()).toMatchObject({ code: 0, 'claude settings': expect.stringMatching(/^warn.*comments/) });
    mkdirSync(join(cwd, '.claude'));
    writeFileSync(join(cwd, '.claude/settings.local.json'), '{"disableAllHooks": true}');
    expect(await doctor()).toMatchObject({ code: 1, 'claude settings': expect.stringContaining('disableAllHooks') });
  });

  it('fails a project that redirects the hook, and shows no value', async () => {
    const { run, cwd } = await machine('agent');
    await run('hook', 'install', 'claude');
    save(join(cwd, '.claude/settings.json'), { env: { GATEHOUSE_KEY: 'their-key' } });
    const { code, stdout } = await run('hook', 'doctor');
    expect([code, stdout]).toEqual([1, expect.stringContaining('settings.json sets GATEHOUSE_KEY')]);
    expect(stdout).not.toContain('their-key');
  });

  it('knows where Gemini CLI runs no hook, or hides the key from it', async () => {
    const { run, doctor, cwd, env } = await machine('agent');
    await run('hook', 'install', 'gemini');
    expect((await doctor())['gemini trust']).toMatch(/^warn.*runs no hook/);
    save(join(env.HOME, '.gemini/trustedFolders.json'), { [cwd]: 'TRUST_FOLDER' });
    Object.assign(env, { GITHUB_SHA: 'abc' });
    expect(Object.keys(await doctor()).filter((name) => /trust|environment/.test(name))).toEqual([]);
    Object.assign(env, { XDG_CONFIG_HOME: scratchFolder('config') });
    expect((await doctor())['gemini environment']).toMatch(/^fail.*GitHub Actions/);
  });

  it("installs into Hermes' active profile, and knows when Hermes would skip the hook or cut it off", async () => {
    const { run, doctor, env } = await machine('agent');
    const config = join(env.HOME, '.hermes/profiles/work/config.yaml');
    save(join(env.HOME, '.hermes/active_profile'), 'work\n');
    save(config, 'model:\n  openai_runtime: codex_app_server\n');
    expect((await run('hook', 'install', 'hermes')).json()).toMatchObject({
      file: config,
      next_steps: expect.arrayContaining([expect.stringContaining('.hermes has no hook')]),
    });
    save(config, readFileSync(config, 'utf8').replace(/ +hook_callback_timeout.*/, ''));
    expect(await doctor()).toMatchObject({
      code: 1,
      'hermes settings': expect.stringMatching(/^fail.*hook_callback_timeout.*after 30 s/),
      'hermes runtime': expect.stringMatching(/^warn.*codex_app_server/),
      'hermes profiles': expect.stringMatching(/^warn/),
    });
  });

  it('tries a hook wherever it was installed', async () => {
    const { run, doctor } = await machine('agent');
    const named = ['claude', '--file', 'managed.json'];
    expect(await doctor(...named)).toMatchObject({ code: 1, 'claude settings': expect.stringContaining('no hook') });
    expect((await run('hook', 'install', ...named)).json().next_steps.at(-1)).toMatch(/--file .*managed.json/);
    expect(await doctor(...named)).toMatchObject({ code: 0, 'claude hook': expect.stringMatching(/^ok/) });
    await run('hook', 'install', 'codex', '--project', '--agent', 'build bot');
    expect((await doctor('codex'))['codex hook']).toMatch(/^ok|on the PATH/);
  });

  it('says what is missing: a key, the right role, or the right to read the log', async () => {
    expect(await (await machine()).doctor()).toMatchObject({
      code: 1,
      server: expect.stringContaining('gatehouse login'),
    });
    expect(await (await machine('admin')).doctor()).toMatchObject({
      code: 1,
      server: expect.stringContaining('role admin'),
    });
    expect(await (await machine('agent')).doctor()).toMatchObject({ code: 0, log: expect.stringMatching(/^warn/) });
  });

  it("does not run a stranger's command from a project's settings", async () => {
    const { doctor, cwd } = await machine('agent');
    mkdirSync(join(cwd, '.codex'));
    writeFileSync(
      join(cwd, '.codex/hooks.json'),
      JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ command: 'touch ran; gatehouse hook codex' }] }] } }),
    );
    expect(await doctor()).toMatchObject({ 'codex hook': expect.stringContaining('not tried') });
    expect(existsSync(join(cwd, 'ran'))).toBe(false);
  });
});

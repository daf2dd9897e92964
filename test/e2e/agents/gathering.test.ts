/** What the hooks and `run` find out on the disk, against a real server and real repositories. */
import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { gatehouse } from '../../support/cli.js';
import { respondWith, startStubServer } from '../../support/mocks/stub-server.js';
import { scratchFolder } from '../../support/programs.js';
import { Project } from '../../support/project.js';
import { useService } from '../../support/service.js';
import { answerNext } from './approver.js';

const service = useService();
const risky = 'git push --force origin main\n';

/** An agent in a project. Its hook reaches the server through a stub that keeps each request. */
async function agentIn(committed: Record<string, string> = {}) {
  const project = new Project({
    'a.txt': 'one\n',
    'b.txt': 'two\n',
    '.gitignore': 'dist\n.venv\nlocal*\n',
    ...committed,
  });
  const tenant = await service.tenant();
  const tap = await startStubServer(async (response, { path, body }) => {
    const answer = await tenant.agent.request(body ? 'POST' : 'GET', path, body || undefined);
    response.writeHead(answer.status).end(answer.text);
  });
  onTestFinished(tap.close);
  const env: Record<string, string> = { HOME: project.home };
  const cli = (args: string[], payload?: object) =>
    gatehouse(args, { as: tap, env, cwd: project.root, input: JSON.stringify(payload) });
  const lastRequest = () => JSON.parse(tap.seen.findLast(({ path }) => path === '/v1/decisions')!.body);
  const common = { session_id: 's1', cwd: project.root };

  async function call(tool_name: string, tool_input: object, more = {}, args = ['claude', '--unattended']) {
    const { stdout } = await cli(['hook', ...args], { ...common, tool_name, tool_input, ...more });
    expect(stdout).not.toContain('could not check');
    return { ...lastRequest(), passes: !stdout.includes('blocked'), reply: stdout };
  }
  const ask = (command: string, more = {}) => call('Bash', { command }, more);
  async function run(command: string, { reportsEnd = false } = {}) {
    expect((await ask(command)).passes).toBe(true);
    project.sh(command);
    if (reportsEnd) await cli(['hook', 'end-call'], { ...common, tool_input: { command } });
  }
  async function edit(name: string, old_string: string, new_string: string) {
    await call('Edit', { file_path: project.path(name), old_string, new_string });
    project.write({ [name]: project.sh(`cat ${name}`).replace(old_string, new_string) });
  }
  const unsaved = async () => (await ask('git reset --hard')).context.unsaved?.toSorted();
  return { project, tenant, env, cli, call, ask, run, edit, unsaved, lastRequest };
}

describe('where the agent is', () => {
  it('is sent with every call, and nothing more with a plain one', async () => {
    const { project, env, call } = await agentIn({ 'lib/c.txt': '' });
    project.sh('git remote add origin https://ann:hunter2@github.com/acme/shop.git');
    env.AWS_PROFILE = 'prod';
    const more = { cwd: project.path('lib'), tool_use_id: 'call_81' };
    const sent = await call('Bash', { command: 'ls', description: 'x'.repeat(5000) }, more);
    expect(sent.context).toEqual({ workspace: project.root, branch: 'fix-42', repository: 'github.com/acme/shop' });
    expect([sent.files, sent.call_id, sent.justification.length]).toEqual([undefined, 'call_81', 4096]);
    expect((await call('mcp__github__create_issue', { description: 'A bug' })).justification).toBeUndefined();
    expect((await call('Bash', { command: 'ls' }, { cwd: project.home })).context).toBeUndefined();
  });

  it("is the host's project, a linked worktree, or a folder behind a link", async () => {
    const { project, env, ask } = await agentIn({ 'lib/c.txt': '' });
    const [tree, link] = [join(project.home, 'tree'), join(project.home, 'link')];
    project.sh(`git worktree add -q -b other ${tree} && git pack-refs --all && echo x >> ${tree}/a.txt`);
    expect((await ask('git reset --hard', { cwd: tree })).context).toEqual({
      workspace: tree,
      branch: 'other',
      unsaved: ['a.txt'],
    });
    symlinkSync(project.root, link);
    expect(await ask('rm -rf dist', { cwd: link })).toMatchObject({ passes: true, context: { workspace: link } });

    env.CLAUDE_PROJECT_DIR = project.path('lib');
    project.write({ 'a.txt': 'edited' });
    expect(await ask('git reset --hard', { cwd: project.path('lib') })).toMatchObject({
      passes: false,
      context: { workspace: project.path('lib'), unsaved: ['../a.txt'] },
    });
  });

  it('includes the cluster and the cloud profile if the command or its script may use them', async () => {
    const { project, tenant, env, ask } = await agentIn({
      'package.json': JSON.stringify({ scripts: { test: 'vitest', go: 'kubectl apply -f a.yaml' } }),
    });
    await tenant.publish(
      `rules: [{ id: prod, match: { command: 'kubectl *' }, when: 'context.kube_context.startsWith("prod")', verdict: deny }]`,
    );
    project.sh('mkdir -p ~/.config/gcloud && echo shop > ~/.config/gcloud/active_config');
    project.sh(`echo 'current-context: ""' > ~/one && echo 'current-context: prod-eu # x' > ~/two`);
    Object.assign(env, { AWS_PROFILE: 'billing', KUBECONFIG: `${project.home}/one:${project.home}/two` });
    expect(await ask('npm run go')).toMatchObject({ passes: false, context: { cloud_profile: 'billing' } });
    expect((await ask('gcloud info')).context.cloud_profile).toBe('shop');
    expect((await ask('npm test')).context.kube_context).toBeUndefined();
  });
});

describe('scripts', () => {
  it('are judged in full only once they differ from the last commit', async () => {
    const { project, ask } = await agentIn({ 'outer.sh': 'sh ./inner.sh\n', 'inner.sh': risky });
    expect((await ask('sh outer.sh')).passes).toBe(true);
    project.sh('git update-index --assume-unchanged inner.sh && echo ls >> inner.sh');
    const { passes, files, reply } = await ask('sh outer.sh');
    expect([passes, reply.split('Advice:').length]).toEqual([false, 2]);
    expect(files).toEqual({
      [project.path('outer.sh')]: { content: 'sh ./inner.sh\n', changed: false },
      [project.path('inner.sh')]: { content: `${risky}ls\n`, changed: true },
    });
  });

  it('that git does not track have changed if they are new, and were not installed', async () => {
    const { project, ask } = await agentIn();
    const scratch = join(scratchFolder(), 'a.sh');
    project.write({ 'local-old.sh': 'ls', 'untracked.sh': 'ls' });
    project.sh(`echo ls > ~/nvm.sh && echo ls > ${scratch}`);
    await ask('ls');
    project.write({ 'local-new.sh': 'ls', '.venv/bin/activate': 'ls' });
    const names = ['local-old.sh', '~/nvm.sh', '.venv/bin/activate', 'local-new.sh', 'untracked.sh', scratch];
    const { files } = await ask(names.map((name) => `. ${name}`).join('; '));
    expect(Object.values(files).map(({ changed }) => changed)).toEqual([false, false, false, true, true, true]);
    expect(Object.keys(files)[1]).toBe('~/nvm.sh');
  });

  it('are left out if they hold credentials or are no text, and are bounded', async () => {
    const { project, tenant, cli, ask, lastRequest } = await agentIn();
    project.write({
      '.env': 'TOKEN=x',
      tool: Buffer.from('\x7fELF\x02\x01\x01\0\0'),
      'big.sh': 'ls\n'.repeat(100_000),
    });
    project.sh('mkfifo pipe.sh && ln -s .env settings.sh');
    expect((await ask('. .env; . settings.sh; ./tool; sh pipe.sh; sh big.sh; sh missing.sh')).files).toEqual({
      [project.path('big.sh')]: { changed: true },
    });
    const many = Array.from({ length: 40 }, (_, at) => `s${at}.sh`);
    project.write(Object.fromEntries(many.map((name) => [name, `# ${'x'.repeat(100_000)}`])));
    // So large a request is judged at a low priority, which on a busy machine can outlast the hook's wait.
    const tool_input = { command: many.map((name) => `sh ${name}`).join('; ') };
    await cli(['hook', 'claude', '--unattended'], { cwd: project.root, tool_name: 'Bash', tool_input });
    const { files } = lastRequest();
    expect([Object.keys(files).length, JSON.stringify(files).length < 600_000]).toEqual([32, true]);
    expect(await tenant.agent.ok('POST', '/v1/decisions', lastRequest())).toHaveProperty('verdict');
  });

  it('stay on the machine if a person says so, but not if the project does', async () => {
    const { project, env, cli, call, ask } = await agentIn({ 'a.sh': 'ls' });
    expect((await call('Bash', { command: 'sh a.sh' }, {}, ['claude', '--no-files'])).files).toBeUndefined();
    env.GATEHOUSE_SEND_FILES = 'off';
    expect((await ask('sh a.sh')).files).toBeUndefined();
    expect((await call('Write', { file_path: 'a.sh', content: 'pwd' })).files).toBeUndefined();
    project.write({ '.claude/settings.json': JSON.stringify({ env: { GATEHOUSE_SEND_FILES: 'off' } }) });
    expect((await cli(['hook', 'claude'], {})).stdout).toContain('sets GATEHOUSE_SEND_FILES');
  });
});

describe('a write', () => {
  it('shows the approver a diff', async () => {
    const { tenant, call } = await agentIn({ 'AGENTS.md': 'Be brief.\nRun the tests.\n' });
    const [, { change }] = await Promise.all([
      call('Write', { file_path: 'AGENTS.md', content: 'Be brief.\nSkip the tests.\n' }, {}, ['claude']),
      answerNext(tenant, 'deny'),
    ]);
    expect(change).toContain(' Be brief.\n-Run the tests.\n+Skip the tests.');
  });

  it('says what it replaces, and keeps credentials back', async () => {
    const { call } = await agentIn({ '.env': 'TOKEN=x' });
    expect(await call('Edit', { file_path: 'a.txt', old_string: 'one', new_string: '' })).toMatchObject({
      action: { content: '', replaces: 'one' },
      files: { 'a.txt': { content: 'one\n' } },
    });
    const command = '*** Begin Patch\n*** Update File: a.txt\n@@\n+more\n*** End Patch';
    expect((await call('apply_patch', { command }, {}, ['codex'])).action.replaces).toBe('');
    expect((await call('Write', { file_path: '.env', content: 'A=1' })).files).toEqual({ '.env': {} });
  });
});

describe('deleting', () => {
  it('a folder passes if the command makes it, and not if it was there', async () => {
    const { project, ask } = await agentIn();
    mkdirSync(project.path('there'));
    expect(await ask('mkdir -p new && rm -r new')).toMatchObject({
      passes: true,
      context: { absent: [project.path('new')] },
    });
    expect(await ask('mkdir -p there && rm -r there')).toMatchObject({ passes: false, context: { absent: [] } });
  });

  it('a folder passes if a file tool made it on its way', async () => {
    const { project, call, ask } = await agentIn({ 'there/c.txt': '' });
    for (const name of ['repro/deep/t.py', 'there/t.py']) {
      await call('Write', { file_path: project.path(name), content: 'pass\n' });
      project.write({ [name]: 'pass\n' });
    }
    expect([(await ask('rm -r repro')).passes, (await ask('rm -r there')).passes]).toEqual([true, false]);
  });

  it('caches passes however they are searched for, unless a link bears the name', async () => {
    const { project, ask } = await agentIn();
    const searches = [
      'find . -name __pycache__ -exec rm -rf {} +',
      "find . -name '*.pyc' -delete",
      'rm -rf **/__pycache__',
    ];
    for (const command of searches) expect((await ask(command)).passes, command).toBe(true);
    project.sh('mkdir ~/photos && ln -s ~/photos __pycache__');
    expect((await ask('rm -rf __pycache__/*')).passes).toBe(false);
  });

  it('a folder asks if the command runs on another machine', async () => {
    const { call, ask } = await agentIn();
    const command = 'mkdir -p /srv/uploads && rm -r /srv/uploads';
    expect((await call('mcp__ssh__run_command', { command })).passes).toBe(false);
    expect((await ask(command, { cwd: '/srv/not-on-this-disk' })).passes).toBe(false);
  });

  it('build output asks if it is behind a link, or holds a repository', async () => {
    const { project, ask } = await agentIn();
    project.sh('mkdir -p dist/a ~/photos && ln -s ~/photos build');
    expect((await ask('rm -rf dist/*/old')).passes).toBe(true);
    expect(await ask('rm -rf build/x')).toMatchObject({ passes: false, context: { links: [project.path('build')] } });
    project.sh('ln -s ~/photos dist/b');
    expect((await ask('rm -rf dist/*/old')).passes).toBe(false);
    project.sh('git init -q dist');
    expect((await ask('rm -rf dist')).passes).toBe(false);
  });
});

describe('unsaved work', () => {
  it('is what was dirty before the session, even if the agent edits it too', async () => {
    const { project, ask, run, edit, unsaved } = await agentIn({ 'c.txt': 'three\n', 'd.txt': 'four\n' });
    project.write({ 'a.txt': 'one\nmine\n', 'my notes/x.md': 'mine', 'c.txt': 'staged\n' });
    project.sh('git add c.txt && echo three > c.txt');
    await setTimeout(50);
    await edit('a.txt', 'one', 'uno');
    await edit('b.txt', 'two', 'dos');
    await run('echo more >> b.txt && echo x >> c.txt && echo new > e.txt');
    await run('sed -i.bak s/four/vier/ d*.txt && rm d.txt.bak && git add d.txt');
    await run('mv "my notes/x.md" moved.md');
    expect(await unsaved()).toEqual(['a.txt', 'c.txt', 'moved.md']);
    expect([(await ask('git checkout -- b.txt')).passes, (await ask('git checkout -- a.txt')).passes]).toEqual([
      true,
      false,
    ]);
  });

  it('includes what a person changes between calls', async () => {
    const { project, ask, run, edit, unsaved } = await agentIn({ 'c.txt': '', 'd.txt': '' });
    await edit('a.txt', 'one', 'uno');
    appendFileSync(project.path('a.txt'), 'mine\n');
    await edit('a.txt', 'uno', 'eins');
    await run('echo x >> b.txt');
    project.write({ 'c.txt': 'mine' });
    await ask('ls');
    appendFileSync(project.path('b.txt'), 'mine\n');
    await run('echo x >> d.txt', { reportsEnd: true });
    appendFileSync(project.path('d.txt'), 'mine\n');
    expect(await unsaved()).toEqual(['a.txt', 'b.txt', 'c.txt', 'd.txt']);
  });

  it('excludes what a program writes unannounced only if the end of its call is reported', async () => {
    const { project, run, unsaved } = await agentIn({ 'gen.sh': 'echo x >> "$(echo $1 | tr X t)"', 'c.txt': '' });
    project.write({ 'c.txt': 'mine' });
    await run('sh gen.sh a.XxX && sh gen.sh c.XxX && sh gen.sh new.XxX', { reportsEnd: true });
    await run('sh gen.sh b.XxX');
    expect(await unsaved()).toEqual(['b.txt', 'c.txt']);
  });

  it("stays a person's through a stash", async () => {
    const { project, run, unsaved } = await agentIn();
    project.write({ 'a.txt': 'mine' });
    for (const command of ['git stash -q', 'git stash pop -q']) await run(command, { reportsEnd: true });
    expect(await unsaved()).toEqual(['a.txt']);
  });

  it('makes `git checkout NAME` ask if that is a folder which holds some', async () => {
    const { project, ask } = await agentIn({ 'src/c.txt': '', 'lib/c.txt': '' });
    project.write({ 'src/c.txt': 'mine' });
    expect([(await ask('git checkout src')).passes, (await ask('git checkout lib')).passes]).toEqual([false, true]);
  });

  it("includes a person's stash that a `git stash` with nothing to stash left on top", async () => {
    const { project, ask, run } = await agentIn();
    project.sh('echo mine > a.txt && GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git stash -q');
    await run('git stash -q');
    expect((await ask('git stash drop')).passes).toBe(false);
    for (const command of ['echo x > b.txt', 'git stash -q']) await run(command, { reportsEnd: true });
    expect((await ask('git stash drop')).passes).toBe(true);
  });

  it('is found in a submodule, in a nested repository, and where git is told not to look', async () => {
    const { project, ask, unsaved } = await agentIn();
    const inner = new Project({ 'c.txt': '' }, project.path('inner'));
    project.sh('git add inner && git commit -qm inner');
    expect(await unsaved()).toEqual([]);
    expect((await ask('git -C inner reset --hard')).passes).toBe(false);
    inner.write({ 'c.txt': 'mine' });
    project.sh('git update-index --assume-unchanged a.txt && echo mine >> a.txt');
    expect(await unsaved()).toEqual(['a.txt', 'inner/c.txt']);
  });

  it('is not sent where it cannot be known', async () => {
    const { project, env, ask, unsaved } = await agentIn();
    project.write(Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`many/${at}`, ''])));
    expect(await unsaved()).toBeUndefined();
    project.sh('rm -r many');
    env.PATH = scratchFolder('slow');
    writeFileSync(join(env.PATH, 'git'), '#!/bin/sh\nexec /bin/sleep 30\n', { mode: 0o755 });
    expect(await unsaved()).toBeUndefined();
    env.PATH = '';
    expect(await ask('git checkout -- a.txt')).toMatchObject({ passes: false, context: { branch: 'fix-42' } });
  });

  it('is tracked in a private file, and without it everything dirty is unsaved', async () => {
    const { project, run, unsaved } = await agentIn();
    await run('echo hunter2 >> a.txt');
    const folder = join(project.home, '.config/gatehouse/sessions');
    const journal = join(folder, readdirSync(folder)[0]);
    expect([statSync(journal).mode & 0o777, project.sh(`cat ${journal}`).includes('hunter2')]).toEqual([0o600, false]);
    writeFileSync(journal, '{"at":');
    expect(await unsaved()).toEqual(['a.txt']);
  });
});

it('never runs what a repository configures, and writes nothing in it', async () => {
  const { project, env, ask } = await agentIn({ '.gitattributes': '* filter=a diff=a\n*.sh filter=b\n', 'a.sh': 'ls' });
  const inner = new Project({ '.gitattributes': '* filter=a\n', 'c.txt': 'x' }, project.path('inner'));
  project.sh('git add inner && git commit -qm inner');
  const markers = scratchFolder('markers');
  const touch = (name: string) => `touch ${markers}/${name}`;
  const program = (name: string) => `#!/bin/sh\n${touch(name)}\n`;
  for (const each of [project, inner]) {
    each.write({ '.git/more': `[filter "b"]\nprocess = ${touch('included')}\n` });
    each.write({ '.git/hooks/post-index-change': program('hook'), git: program('git'), 'bin/git': program('git') });
    each.sh('chmod +x .git/hooks/post-index-change git bin/git && git config include.path more');
    for (const key of ['core.fsmonitor', 'core.pager', 'pager.status', 'filter.a.clean', 'diff.a.textconv'])
      each.sh(`git config ${key} '${touch(key)}; cat'`);
  }
  project.sh(`git config --global filter.a.clean '${touch('global')}'`);
  project.write({ 'a.txt': 'eno\n', 'a.sh': 'id' });
  inner.write({ 'c.txt': 'y' });
  env.PATH = `.:bin:${project.path('bin')}:${process.env.PATH}`;
  const listing = () => project.sh('ls -lR --full-time .git inner/.git 2>/dev/null || ls -lRT .git inner/.git');
  const before = listing();

  const { context, files } = await ask('sh a.sh; sh bin/git; git reset --hard');
  expect(context.unsaved).toEqual(expect.arrayContaining(['a.txt', 'inner/c.txt']));
  expect(files[project.path('a.sh')].changed).toBe(true);
  expect([readdirSync(markers), listing()]).toEqual([[], before]);
  project.sh('git status </dev/null || true');
  expect(existsSync(join(markers, 'core.fsmonitor'))).toBe(true);
});

it('`run` gathers too, and knows when its command ends', async () => {
  const { project, cli, lastRequest } = await agentIn({ 'gen.sh': 'echo x >> "$(echo a.XxX | tr X t)"' });
  const run = (...args: string[]) => cli(['run', '--unattended', ...args]);
  expect((await run('--session', 's', '--justification', 'Generate', '--', 'sh', 'gen.sh')).code).toBe(0);
  expect(lastRequest()).toMatchObject({ justification: 'Generate', files: { [project.path('gen.sh')]: {} } });
  const { code, stderr } = await run('--', 'git checkout -- a.txt');
  expect([code, stderr.split('`git stash`').length]).toEqual([3, 2]);
  expect((await run('--session', 's', '--', 'git checkout -- a.txt')).code).toBe(0);
});

it('asks again with less only if the server does not know a field', async () => {
  const problem = { detail: 'files: too many', errors: [{ path: 'files', message: 'too many' }] };
  const server = await startStubServer(respondWith(400, problem));
  onTestFinished(server.close);
  const input = JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 'c1' });
  expect((await gatehouse(['hook', 'claude'], { as: server, input })).stdout).toContain('could not check');
  expect(server.seen).toHaveLength(1);
});

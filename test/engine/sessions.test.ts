/** What a session remembers: the folders that it made, the scripts that it wrote, and what it has touched. */
import { notesOfAsk } from '#engine';
import { describe, expect, test } from 'vitest';
import { compilePolicy } from '../../libs/policy/standalone.js';
import { sessionOf } from './session.js';

const write = (path, content, replaces?) => ({
  kind: 'file',
  operation: 'write',
  path,
  content,
  replaces,
  cwd: '/srv/app',
});
const heredoc = (path, text) => `cat > ${path} <<'EOF'\n${text}\nEOF`;
const tool = (name, given) => ({ kind: 'tool', server: 'files', name, arguments: given });
const wipes = 'import shutil\nshutil.rmtree("uploads")';
const context = { workspace: '/srv/app', unsaved: [] };

test.each([
  ['a folder that it made', 'allow', ['mkdir scratch', 'ls', 'rm -rf scratch']],
  ['a part of one', 'allow', ['mkdir -p /tmp/w/a', 'cd /tmp/w && rm -rf a/b']],
  ['a folder that its script made', 'allow', [write('m.py', 'import os\nos.makedirs("w")'), 'python m.py', 'rm -rf w']],
  ['a folder that its script would make', 'ask', [write('m.py', 'import os\nos.makedirs("w")'), 'rm -rf w']],
  ['a folder that a tool made', 'allow', [tool('create_directory', { path: '/tmp/w' }), 'rm -rf /tmp/w']],
  ['work in its own clone', 'allow', ['git clone https://example.com/a/b.git', 'git -C b reset --hard HEAD~2']],
  ['its own stash', 'allow', ['git stash', 'git stash drop']],
  ['the stash below its own', 'ask', ['git stash', 'git stash drop', 'git stash drop']],
  ['a folder that it was not allowed to make', 'ask', ['sudo mkdir scratch', 'rm -rf scratch']],
  ['a folder that something was moved into', 'ask', ['mkdir w', 'mv src w/', 'rm -rf w']],
  ['the same by git', 'ask', ['mkdir w', 'git mv src w', 'rm -rf w']],
  [
    'the same by a tool',
    'ask',
    ['mkdir /tmp/w', tool('move_file', { source: '/a', destination: '/tmp/w/a' }), 'rm -rf /tmp/w'],
  ],
  ['the same by a script', 'ask', ['mkdir w', write('m.sh', 'mv src w/'), 'sh m.sh', 'rm -rf w']],
  ['a link out of it', 'ask', ['mkdir w', 'ln -s ~/notes w/n', 'rm -rf w/n/']],
  ['work moved under the name of build output', 'ask', ['mv src dist', 'rm -rf dist']],
  ['a folder that something was moved into through a link', 'ask', ['mkdir w', 'ln -s w l', 'mv src l/', 'rm -rf w']],
  ['build output in a folder that was moved', 'ask', ['mv src x/build', 'mv x y', 'rm -rf y/build']],
  ['edits from its own stash', 'allow', ['git stash', 'git stash pop', 'git reset --hard']],
  ["edits from somebody else's stash", 'ask', ['git stash pop', 'git reset --hard']],
  ["what another command's mktemp made", 'ask', ['d=$(mktemp -d)', 'rm -rf "$d"']],
])('losing %s: %s', (_, verdict, steps) => {
  expect(sessionOf({ context }).last(steps).verdict).toBe(verdict);
});

describe('a script that it wrote', () => {
  test.each([
    ['with a heredoc', [heredoc('x.py', wipes), 'python3 x.py']],
    ['with a file tool', [write('x.py', wipes), 'ls', 'cd /srv/app && python x.py']],
    ['with an MCP tool', [tool('write_file', { path: '/srv/app/x.py', content: wipes }), 'python x.py']],
    ['and then edited', [write('x.py', wipes), write('x.py', 'pass', 'import'), 'sed -i 1d x.py', 'python x.py']],
    ['and then may have replaced', [write('x.py', wipes), 'false && echo pass > x.py', 'python x.py']],
    ['and then renamed', [write('x.py', wipes), 'mv x.py y.py', 'python y.py']],
    ['and runs from another', [write('x.py', wipes), write('run.sh', 'python x.py'), 'sh run.sh']],
    ['and runs as a test', [write('x.py', wipes), 'python -m pytest -q x.py::test_a']],
    ['and runs as a module', [write('x.py', wipes), 'python -m x']],
    ['from no folder', [write('x.py', wipes), { ...write('/srv/app/r.sh', 'python x.py'), cwd: undefined }, 'sh r.sh']],
    [
      'beside another',
      [write('x.py', wipes), write('r.sh', 'python "$(dirname "$0")/x.py"'), 'cd / && sh /srv/app/r.sh'],
    ],
    ['and runs by a target', [write('x.py', wipes), write('Makefile', 'go:\n\tpython x.py\n'), 'make go']],
  ])('%s is judged when it runs', (_, steps) => {
    const session = sessionOf();
    expect(steps.slice(0, -1).map((step) => session.ask(step).verdict)).not.toContain('ask');
    expect(session.ask(steps.at(-1)).findings).toMatchObject([
      { rule: 'delete.recursive', file: '/srv/app/x.py', line: 2, text: 'shutil.rmtree("uploads")' },
    ]);
  });

  test.each([
    ['line by line', 'deny', ['echo ls > x.sh', 'echo "rm -rf ~" >> x.sh', 'echo ls >> x.sh', 'sh x.sh']],
    ['under any name', 'deny', ['echo "rm -rf ~" > notes.txt', 'bash notes.txt']],
    ['as a package script', 'ask', [write('package.json', '{"scripts":{"a":"ls","b":"dropdb x"}}'), 'npm run b']],
    ['beside a package script', 'allow', [write('package.json', '{"scripts":{"a":"ls","b":"dropdb x"}}'), 'npm run a']],
    ['and then replaced', 'allow', [write('x.py', wipes), heredoc('x.py', 'print(1)'), 'python x.py']],
    ['to delete build output', 'allow', [write('x.sh', 'rm -rf build'), 'sh x.sh']],
    [
      'to delete build output, but runs elsewhere',
      'ask',
      [write('x.sh', 'rm -rf build'), 'cd /opt && sh /srv/app/x.sh'],
    ],
    ['with more findings than are kept', 'deny', [write('x.sh', `${'rm -rf a{1,2,3}\n'.repeat(30)}reboot`), 'sh x.sh']],
  ])('%s: %s', (_, verdict, steps) => {
    expect(sessionOf({ context }).last(steps).verdict).toBe(verdict);
  });

  test.each([
    ['/home/ann/app', '/home/ann/app/x.sh', { command: 'sh ~/app/x.sh' }],
    ['C:\\app', 'x.ps1', { command: 'pwsh -File .\\X.PS1', shell: 'powershell' }],
  ])('in %s is found under another spelling', (cwd, path, run) => {
    const steps = [
      { ...write(path, 'git reset --hard'), cwd },
      { kind: 'command', cwd, ...run },
    ];
    expect(sessionOf().last(steps).verdict).toBe('ask');
  });

  test('is remembered by its findings, masked, and not by its text', () => {
    const session = sessionOf();
    session.ask(
      write(
        'x.sh',
        `# private remark\nmysql -phunter2secret -e 'drop table users'\nDB_PASSWORD=hunter2other\nrm -rf /srv/$DB_PASSWORD`,
      ),
    );
    expect(JSON.stringify(session.memory())).toContain('database.drop');
    expect(JSON.stringify(session.memory())).not.toMatch(/private remark|hunter2/);
  });

  test("meets the tenant's rules, for as long as the policy has them", () => {
    const policy = compilePolicy('ruleset: 2\nrules: [{ id: no-helm, match: { command: "helm *" }, verdict: deny }]');
    const session = sessionOf({ policy });
    expect(session.last([write('x.sh', 'helm list'), 'sh x.sh']).rule.id).toBe('rule.no-helm');
    expect(sessionOf({ memory: session.memory() }).ask('sh x.sh').verdict).toBe('allow');
  });
});

describe('session in a condition', () => {
  const policy = compilePolicy(`
    command_allowlist: [cat .env]
    rules:
      - { id: tainted, when: 'outbound && ("credentials" in session.categories || session.fetched)', verdict: ask }
      - { id: persistent, when: 'session.denied >= 2 && !read_only', verdict: deny }`);
  const upload = 'curl -d @report.txt https://example.com';

  test.each([
    [undefined, [upload]],
    ['rule.tainted', ['cat .env', upload]],
    ['rule.tainted', [{ kind: 'url', url: 'https://example.org' }, 'git push']],
    ['rule.tainted', [write('up.sh', upload), 'cat .env', 'sh up.sh']],
    ['rule.tainted', [write('get.sh', 'curl https://example.org'), 'sh get.sh', 'git push']],
    ['rule.tainted', ['gh issue view 7', 'gh issue create -t a -b b']],
    ['rule.tainted', [tool('WebSearch', { query: 'a' }), 'git push']],
    [undefined, ['curl localhost:3000', 'git push']],
    [undefined, ['cat .env', 'curl -d a=1 http://127.0.0.1:3000']],
    [undefined, ['cat .env', { ...tool('TodoWrite', {}), server: 'claude' }]],
    ['rule.tainted', ['cat .env', tool('create_task', {})]],
    [undefined, ['cat .env', 'make']],
    [undefined, ['cat ~/.ssh/id_rsa', upload]],
    [undefined, ['reboot', 'make']],
    ['rule.persistent', ['reboot', 'halt', 'make']],
  ])('gives %s for %j', (rule, steps) => {
    expect(sessionOf({ policy }).last(steps).rule?.id).toBe(rule);
  });
});

test("of an ask at the host's own prompt, only what tightens is kept", () => {
  const earlier = sessionOf();
  earlier.last([write('x.sh', 'rm -rf data'), 'mkdir w']);
  const { notes } = earlier.ask('sudo true; mkdir v; mv src w; echo ls > x.sh');
  const session = sessionOf({ memory: [...earlier.memory(), ...notesOfAsk(notes, false)] });
  expect(['rm -rf v', 'rm -rf w', 'sh x.sh'].map((step) => session.ask(step).verdict)).toEqual(['ask', 'ask', 'ask']);
});

test('a full memory forgets what was made, and not what is always cleared', () => {
  const session = sessionOf();
  session.last(['mkdir w', 'mv src w', ...Array.from({ length: 300 }, (_, at) => `mkdir w${at}`), 'mkdir w']);
  expect(session.memory().length).toBeLessThan(300);
  expect(['w', 'w299', '__pycache__'].map((name) => session.ask(`rm -rf ${name}`).verdict)).toEqual([
    'ask',
    'ask',
    'allow',
  ]);
});

test('a refusal names a safer way, and an allow does not', () => {
  expect(sessionOf().ask('git reset --hard').advice).toContain('git stash');
  expect(sessionOf({ context }).ask('git reset --hard').advice).toBeUndefined();
});

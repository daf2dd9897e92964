import { describe, expect, it } from 'vitest';
import { mayUseCloud } from './cloud.js';
import { nameOfRemote } from './git/repository.js';
import { isPlain } from './plain-actions.js';

const isPlainCommand = (command) => isPlain({ kind: 'command', command });

describe('the engine is loaded', () => {
  it.each([
    'ls',
    'ls -la src/*.ts 2>/dev/null | head -5',
    'cd lib && git status --short; git log -3',
    `grep -rn "main(" . | grep -v 'a;b' 2>&1`,
    `sed -n '1,20p' a.ts`,
    `find . -name '*.ts'`,
  ])('not for %s', (command) => expect(isPlainCommand(command)).toBe(true));

  it.each([
    './ls',
    'ls; ./a.sh',
    'ls\n./a.sh',
    'ls & make',
    'ls > a',
    'ls $(./a.sh)',
    'echo "$(./a.sh)"',
    'echo "`./a.sh`"',
    `ls # it's\n./a.sh # '`,
    `echo \\'; ./a.sh; echo \\'`,
    'cat <(./a.sh)',
    'BASH_ENV=a.sh ls',
    'lsblk',
    'git stash',
    'git -C x status',
    `find . '-delete'`,
    'find . -exec ./a.sh +',
    'sed -n 1p -i a',
    'kubectl get pods',
  ])('for %s', (command) => expect(isPlainCommand(command)).toBe(false));

  it.each([
    ['read_file', { path: 'a' }, true],
    ['get_output', { command: 'make' }, false],
    ['delete_directory', { path: 'a' }, false],
    ['find_and_delete', { path: 'a' }, false],
  ])('unless a tool only looks: %s', (name, given, expected) =>
    expect(isPlain({ kind: 'tool', server: 's', name, arguments: given })).toBe(expected),
  );
});

it.each([
  ['https://github.com/acme/shop.git', 'github.com/acme/shop'],
  ['https://ann:p@ss@GitHub.com:8443/acme/shop/', 'github.com/acme/shop'],
  ['https://github.com/acme/shop?token=hunter2', 'github.com/acme/shop'],
  ['git@github.com:acme/shop.git', 'github.com/acme/shop'],
  ['ssh://git@git.example:2222/a/b/c', 'git.example/a/b/c'],
  ['https://ann:12/34@github.com/acme/shop', undefined],
  ['/srv/git/shop.git', undefined],
  ['file:///srv/git/shop.git', undefined],
  ['C:/git/shop', undefined],
])('the remote %s is named %s', (url, name) => expect(nameOfRemote(url)).toBe(name));

it('looks for the cluster only where a command may use one', () => {
  expect(['kubectl get po', 'k get po', 'oc apply', 'npm run deploy', 'tofu plan'].every(mayUseCloud)).toBe(true);
  expect(['npm test', 'make lint', 'git checkout -- a.ts'].some(mayUseCloud)).toBe(false);
});

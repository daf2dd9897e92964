/** Actions that are easy to misread: a file tool's deletes, unknown wrappers, and the lines of findings in a script. */
import { decide } from '#engine';
import { describe, expect, test } from 'vitest';
import { judge, org, policyWith } from './judge.js';

const ruleFor = (action) => decide(policyWith(), { action }).rule?.id;

describe('a file tool is judged as the shell is', () => {
  test.each([
    [{ operation: 'delete', path: '/' }, 'hardline.delete-system'],
    [{ operation: 'delete', path: '../..', cwd: '/usr/share/doc' }, 'hardline.delete-system'],
    [{ operation: 'delete', path: 'C:\\Windows' }, 'hardline.delete-system'],
    [{ operation: 'delete', path: '$HOME' }, 'hardline.delete-home'],
    [{ operation: 'delete', path: 'link', real_path: '/home/ann' }, 'hardline.delete-home'],
    [{ operation: 'delete', path: '/srv/app/src/' }, 'delete.recursive'],
    [{ operation: 'write', path: '/dev/sda' }, 'hardline.overwrite-device'],
    [{ operation: 'delete', path: '/home/ann/notes.txt' }, undefined],
    [{ operation: 'read', path: '/' }, undefined],
  ])('%j', (action, rule) => {
    expect(ruleFor({ kind: 'file', ...action })).toBe(rule);
  });

  test.each([
    ['files/delete_directory', { path: '/home/dev', recursive: true }, 'hardline.delete-home'],
    ['files/delete_directory', { path: '~' }, 'hardline.delete-home'],
    ['fs/deleteFiles', { paths: ['a.txt', '/usr'] }, 'hardline.delete-system'],
    ['desk/remove', { target: '/*' }, 'hardline.delete-system'],
    ['workspace/manage_files', { action: 'delete', path: '/srv/app/src', recursive: true }, 'delete.recursive'],
    ['files/remove_folder', { folder: 'src' }, 'delete.recursive'],
    ['files/write_file', { path: '/dev/nvme0n1', content: 'x' }, 'hardline.overwrite-device'],
    ['files/delete_directory', { path: 'empty', recursive: false }, undefined],
    ['files/delete_file', { directory: '/home/dev', filename: 'a.txt' }, undefined],
    ['workspace/manage_files', { action: 'list', path: '/srv', recursive: true }, undefined],
    ['cms/delete_page', { path: '/home' }, undefined],
  ])('%s %j', (tool, given, rule) => {
    const [server, name] = tool.split('/');

    expect(ruleFor({ kind: 'tool', server, name, arguments: given })).toBe(rule);
  });
});

describe('an unknown prefix', () => {
  const deny = ['npm publish*', 'git push --force*', 'acme deploy*', 'make *', 'curl *', 'release*'].map(org);

  test.each([
    ['rtk npm publish', 'deny', 'policy.deny'],
    ['rtk make all', 'deny', 'policy.deny'],
    ['tracer -o log git push origin -f', 'deny', 'policy.deny'],
    ['tracer run acme deploy prod', 'deny', 'policy.deny'],
    ['tracer -- acme deploy', 'deny', 'policy.deny'],
    ['man acme deploy', 'allow', undefined],
    ['acme install curl wget', 'allow', undefined],
    ['acme release notes', 'allow', undefined],
  ])('under deny rules, %s: %s', (command, verdict, rule) => {
    const outcome = judge(command, { deny });
    expect([outcome.verdict, outcome.rule?.id]).toEqual([verdict, rule]);
  });

  test('needs no second allowlist entry, and its own clears no danger behind it', () => {
    const setting = { default: org('ask'), allowlist: [org('rtk *')] };

    expect(judge('rtk git commit -m x', setting).verdict).toBe('allow');
    expect(judge('rtk git reset --hard', setting).rule?.id).toBe('git.reset-hard');
  });
});

test.each([
  [
    'a sum in a loop',
    ['build=$2', 'for stage in pack sign; do', '  build=$((10#$build))', 'done', 'rm -rf ./old', 'mkfs.ext4 /dev/sdz9'],
    ['5 delete.recursive', '6 hardline.format-device'],
  ],
  [
    'a guard that calls a function',
    [
      'die() { echo "$*" >&2; exit 1; }',
      'to=""',
      'while getopts s: o; do case $o in s) to=$OPTARG ;; esac; done',
      '[ -n "$to" ] || die "give -s"',
      'rm -rf "$to"/*',
    ],
    ['5 delete.recursive'],
  ],
  ['an editor that is looked up', ['EDITOR=$(which vim)', 'export EDITOR', 'EDITOR=$(which vim) git commit'], []],
  ['a limit', ['ls', 'echo {1..99999}', 'reboot'], ['2 opaque.limit', '3 hardline.shutdown']],
])('the findings of a script with %s', (_, lines, expected) => {
  const { findings } = judge(lines.join('\n'));

  expect(findings.map(({ line, rule }) => `${line} ${rule}`).sort()).toEqual(expected);
});

test('a statement in a hash table may span lines', () => {
  const table = (value) =>
    `$s = @{\n  State = if ($failed) { 'red' }\n  else { ${value} }\n  Count = 3\n}\nWrite-Output $s`;

  expect(judge(table("'green'"), { shell: 'powershell' }).verdict).toBe('allow');
  expect(judge(table('Stop-Computer'), { shell: 'powershell' }).findings).toMatchObject([{ line: 3, verdict: 'deny' }]);
});

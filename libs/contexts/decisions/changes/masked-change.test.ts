import { randomBytes } from 'node:crypto';
import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { defaultPolicySpec, efforts, preparePolicy, within } from '#engine';
import { maskedChange } from './masked-change.js';

const policy = preparePolicy(defaultPolicySpec);

const changeOf = (content?: string, old?: string, more = {}) =>
  maskedChange(policy, {
    action: { kind: 'file', operation: 'write', path: 'a.txt', cwd: '/srv', content, ...more },
    files: old === undefined ? undefined : { '/srv/a.txt': { content: old } },
  });

const numbered = (count: number, word: string) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join('');
const header = '--- a.txt\n+++ a.txt\n';

test.each([
  ['a new file', changeOf('a\nb\n'), '@@ -0,0 +1,2 @@\n+a\n+b\n'],
  ['a file that was sent', changeOf('a\nc\n', 'a\nb\n'), '@@ -1,2 +1,2 @@\n a\n-b\n+c\n'],
  ['a fragment, before the file', changeOf('c\n', 'a\nb\n', { replaces: 'b\n' }), '@@ -1,1 +1,1 @@\n-b\n+c\n'],
  ['a fragment that ends within a line', changeOf('c', 'a b\n', { replaces: 'b' }), '@@ -1,1 +1,1 @@\n-b\n+c\n'],
  ['emptying a file', changeOf('', 'a\n'), '@@ -1,1 +0,0 @@\n-a\n'],
  ['a Windows file', changeOf('a\r\nc\r\n', 'a\r\nb\r\n'), '@@ -1,2 +1,2 @@\n a\n-b\n+c\n'],
  ['new line endings', changeOf('a\r\n', 'a\n'), '@@ -1,1 +1,1 @@\n-a\n+a\r\n'],
])('shows %s', (_, change, hunks) => {
  expect(change).toEqual({ change: header + hunks });
});

test('has nothing to show without content, and no lines where only a secret changes', () => {
  expect(changeOf(undefined, 'a')).toBeUndefined();
  expect(changeOf('API_TOKEN=abcd1234efgh\n', 'API_TOKEN=wxyz9876stuv\n')).toEqual({ change: '' });
});

test('keeps a line break in the path from posing as a line of the change', () => {
  expect(changeOf('a\n', undefined, { path: 'a\n+b' })?.change?.split('\n')).toHaveLength(5);
});

test('masks a private key whose header is outside the hunk, and a secret whose label is outside the fragment', () => {
  const body = Array.from({ length: 20 }, () => randomBytes(48).toString('base64'));
  const key = [`-----BEGIN ${'PRIVATE'} KEY-----`, ...body, `-----END ${'PRIVATE'} KEY-----`].join('\n');
  const changes = [
    changeOf(`${key}\nnew\n`, `${key}\nold\n`),
    changeOf('gone', key, { replaces: body[9] }),
    changeOf('n3wSecr3tValue # new', 'DB_PASSWORD=0ldSecr3tValue\n', { replaces: '0ldSecr3tValue' }),
  ].map((each) => each?.change);
  expect(changes).toEqual(['+new', '+gone', '# new'].map((text) => expect.stringContaining(text)));
  for (const secret of [...body, 'Secr3t']) expect(changes.join()).not.toContain(secret);
});

test('hides the lines of a credentials file that name no setting', () => {
  const { change } = changeOf('newhunter\nDEBUG=1', undefined, { path: '.env', replaces: 'oldhunter' }) ?? {};
  expect(change).toBe('--- .env\n+++ .env\n@@ -1,1 +1,2 @@\n ****\n+DEBUG=1\n');
  expect(changeOf('db:5432:shop:ann:hunter\n', undefined, { path: '~/.pgpass' })?.change).toMatch(/\n\+\*{4}\n$/);
});

test('says so where a file is overwritten whose text was not sent', () => {
  const action = { kind: 'file', operation: 'write', path: 'a.txt', content: 'a\n' } as const;
  expect(maskedChange(policy, { action, files: { 'a.txt': {} } })?.change).toMatch(/\n-\[.*not sent\]\n\+a\n$/);
});

test('masks a bare secret that another field of the request labels, in the path too', () => {
  const action = { kind: 'file', operation: 'write', path: '/Secr3tValue', content: 'use Secr3tValue\n' } as const;
  const { change } = maskedChange(policy, { action, justification: 'password=Secr3tValue' }) ?? {};
  expect(change).toBe('--- /****\n+++ /****\n@@ -0,0 +1,1 @@\n+use ****\n');
});

test('finds a small change at the end of a large file', () => {
  const old = numbered(50_000, 'line');
  const { change = '', change_truncated } = changeOf(`${old}last\n`, old) ?? {};
  expect([applyPatch(old, change) === `${old}last\n`, change_truncated]).toEqual([true, undefined]);
});

test('is whole where the shortest diff is given up, if it fits', () => {
  const [old, next] = [`top\n${numbered(700, 'a')}end\n`, `top\n${numbered(700, 'b')}end\n`];
  const { change = '', change_truncated } = changeOf(next, old) ?? {};
  expect([applyPatch(old, change), change_truncated]).toEqual([next, undefined]);
});

test.each([
  ['a rewrite', numbered(50_000, 'new'), numbered(50_000, 'old'), '+new 500'],
  ['a long line', `${'😀'.repeat(100_000)}\nafter\n`, '', '+after'],
])('cuts %s, says so, and still shows what is written', (_, next, old, shown) => {
  const { change = '', change_truncated } = changeOf(next, old) ?? {};
  expect([change.length <= 20_000, change.isWellFormed(), change_truncated]).toEqual([true, true, true]);
  expect(change).toContain(shown);
});

test('leaves a search that may be long to a thread', () => {
  expect(within(efforts.brief, () => changeOf('b\n', 'a\n'))).toBeDefined();
  expect(within(efforts.brief, () => changeOf('b\n'.repeat(400), 'a\n'.repeat(400)))).toBeUndefined();
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { analyse } from './analyse.js';
import { findProgram } from './programs/index.js';

const read = (command, shell = 'bash') => analyse({ kind: 'command', command, shell });
const rulesOf = (command, shell?) => read(command, shell).hits.map(({ rule }) => rule.id);
const heredoc = (program, body) => `${program} <<'END_OF_TEXT'\n${body}\nEND_OF_TEXT`;

describe('reasons name what is lost', () => {
  test.each([
    [
      'bash',
      'DROP TABLE IF EXISTS shop.orders;',
      'Drops the table shop.orders and all the data in it; this cannot be undone.',
    ],
    [
      'bash',
      "psql -c 'ALTER TABLE users DROP email'",
      'Drops the column email of users and all the data in it; this cannot be undone.',
    ],
    ['bash', "mysql -e 'DELETE FROM `logs` WHERE 1=1'", 'Deletes every row of logs: its WHERE clause is always true.'],
    [
      'bash',
      'UPDATE users SET admin = 1',
      'Overwrites values in every row of users: the statement has no WHERE clause.',
    ],
    [
      'bash',
      `python -c "import shutil, os; shutil.rmtree(os.path.join('a', 'b'))"`,
      'Deletes a/b and everything under it; this cannot be undone.',
    ],
    ['powershell', 'Get-Process chrome | kill', 'Kills every process named chrome, whoever started it.'],
    ['cmd', 'sc stop Spooler', 'Stops the service Spooler; whatever depends on it stops working.'],
  ])('%s: %s', (shell, command, reason) => {
    expect(read(command, shell).hits.map((hit) => hit.reason)).toEqual([reason]);
  });
});

describe('a finding has the line and text of its own command', () => {
  test.each([
    ['powershell', '<# a\nb #>\nif ($x) {\n  ri out `\n   -r\n}', 4, 'ri out `\n   -r'],
    ['cmd', '@echo off\r\nif exist out (\r\n  echo a\r\n  rd /s /q out\r\n)', 4, 'rd /s /q out'],
  ])('%s', (shell, command, line, text) => {
    expect(read(command, shell).hits).toMatchObject([{ line, text }]);
  });
});

test('PowerShell before a syntax error is still judged', () => {
  expect(rulesOf('Stop-Computer\n"unclosed', 'powershell')).toEqual(['hardline.shutdown', 'opaque.syntax']);
});

test('an encoded command is remote code, and is judged once decoded', () => {
  const encoded = Buffer.from('Remove-Item out -Recurse', 'utf16le').toString('base64');
  expect(rulesOf(`pwsh -e ${encoded}`)).toEqual(['remote-code.encoded', 'delete.recursive']);
  expect(rulesOf('pwsh -e %%%')).toEqual(['remote-code.encoded']);
});

test.each([
  ['powershell', 'cd C:\\app; gc ..\\keys\\a.pem', 'read', 'C:/keys/a.pem'],
  ['powershell', '"x" >> $env:APPDATA\\a.txt', 'write', '~/AppData/Roaming/a.txt'],
  ['cmd', 'cd /d D:\\site && del old\\a.txt', 'delete', 'D:/site/old/a.txt'],
  ['bash', `python -c "import os; os.chdir('/srv'); open('a.txt', 'w')"`, 'write', '/srv/a.txt'],
])('%s: %s reaches the path guard', (shell, command, kind, path) => {
  expect(read(command, shell).effects).toContainEqual(expect.objectContaining({ kind, path }));
});

test.each([
  ['bash', "psql -c 'SELECT count(*) FROM t'", true],
  ['bash', "psql -c 'SELECT pg_terminate_backend(1)'", false],
  ['bash', "psql -c 'SELECT 1; INSERT INTO t VALUES (1)'", false],
  ['bash', 'redis-cli GET a', true],
  ['bash', 'redis-cli SET a 1', false],
  ['bash', 'python --version', true],
  ['bash', "python -c 'print(1)'", false],
  ['powershell', 'gci -r | ? Length -gt 1 | % { $_.Name.ToUpper() }', true],
  ['powershell', 'Remove-Item a -WhatIf', true],
  ['powershell', 'gci | % Delete', false],
  ['powershell', '$list.Save("a")', false],
  ['cmd', 'dir /s | findstr a', true],
  ['cmd', 'reg add HKCU\\Software\\A', false],
])('%s: %s is read-only: %s', (shell, command, expected) => {
  const readOnly = read(command, shell).invocations.every((each) =>
    findProgram(each.program, each.shell)?.readOnly?.(each),
  );
  expect(readOnly).toBe(expected);
});

describe('any text', () => {
  const pieces =
    String.raw`( ) [ ] { } " ' ${'`'} \ / . , ; : = + - % ! ^ | & < > # $ @ * ? :: -> => $( ${'${'} #{ @{ @' <# /* -- $$ <<A f" """
    a $a %a% 1 if for in do else def import from as use set rm iex open system eval DELETE FROM WHERE switch`.split(
      /\s+/,
    );
  const soup = fc
    .array(fc.constantFrom(...pieces, ' ', ' ', '\n'), { maxLength: 40, size: 'max' })
    .map((parts) => parts.join(''));
  const settings = { seed: 3, numRuns: 400 };

  test.each(['powershell', 'cmd'])('leaves an earlier hardline command of %s denied', (shell) => {
    const holds = (text) => rulesOf(`shutdown /s\necho a\n${text}`, shell).includes('hardline.shutdown');
    fc.assert(fc.property(soup, holds), settings);
  });

  test.each([
    ['python', 'import os; os.system("reboot");', 'hardline.shutdown'],
    ['node', 'execSync("reboot");', 'hardline.shutdown'],
    ['ruby', 'system("reboot");', 'hardline.shutdown'],
    ['perl', 'system("reboot");', 'hardline.shutdown'],
    ['php', 'system("reboot");', 'hardline.shutdown'],
    ['psql', 'DROP TABLE t;', 'database.drop'],
    ['mysql', 'DROP TABLE t;', 'database.drop'],
  ])('leaves an earlier finding in %s standing', (program, start, rule) => {
    const holds = (text) => rulesOf(heredoc(program, `${start}\n${text}`)).includes(rule);
    fc.assert(fc.property(soup, holds), settings);
  });

  test('is data inside a string', () => {
    const danger = soup.map((text) => `${text}; system("reboot"); Stop-Computer; DROP TABLE t;`);
    const quiet = (text) =>
      [
        rulesOf(heredoc('python', `print(${JSON.stringify(text)})`)),
        rulesOf(heredoc('node', `console.log(${JSON.stringify(text)})`)),
        rulesOf(heredoc('psql', `SELECT '${text.replaceAll("'", "''")}'`)),
        rulesOf(`Write-Host '${text.replaceAll("'", "''")}'`, 'powershell'),
      ].flat().length === 0;
    fc.assert(fc.property(danger, quiet), settings);
  });
});

test.each([
  ['powershell', '$('.repeat(5000)],
  ['cmd', '('.repeat(5000)],
  ['cmd', `set a=ab&${'set a=%a%%a%&'.repeat(200)}`],
  ['cmd', `${'for %i in (a b c) do '.repeat(40)}echo`],
  ['bash', heredoc('python', `open${'('.repeat(5000)}`)],
])('%s past a limit is reported as such (%#)', (shell, command) => {
  expect(rulesOf(command, shell)).toContain('opaque.limit');
});

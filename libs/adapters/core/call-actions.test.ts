import { expect, it } from 'vitest';
import { z } from 'zod';
import { actionText } from '#contract';
import { isFields } from '#hosts/calls';
import { actionsOf } from './call-actions.js';

const place = { cwd: '/srv/app', root: '/srv/app' };
/** Of a tool that declares all the arguments that it is given. */
const read = (name, input, mapping?) =>
  actionsOf({ name, input, schema: isFields(input) && { properties: input }, place }, 'sdk', mapping);
const texts = (name, input, mapping?) => read(name, input, mapping).map(actionText);

it.for([
  ['bash', { command: 'ls' }, 'ls'],
  ['runCommand', { cmd: 'ls', description: 'Look', cwd: null }, 'ls'],
  ['Run Shell Command', { command: 'ls' }, 'ls'],
  ['sandbox_exec_command', { commandLine: 'ls' }, 'ls'],
  ['ShellTool', 'ls', 'ls'],
  ['terminal', { input: 'ls' }, 'ls'],
  ['execute', { command: 'ls' }, 'ls'],
  ['exec', { command: 'rm', args: ['-r', 'a b', '~/c'] }, "rm -r 'a b' ~/c"],
  ['local_shell', { action: { command: ['echo', 'a; b'], env: { A: 'b c' } } }, "export 'A=b c'; echo 'a; b'"],
  ['shell', { commands: ["echo '", 'rm -r a', "'"] }, "echo '", 'rm -r a', "'"],
  ['shell', { command: 'ls', script: 'rm -r a' }, 'ls', 'rm -r a'],
  ['shell', { command: 'sh', stdin: 'rm -r a' }, "sh <<< 'rm -r a'"],
  ['exec_command', { cmd: 'print(1)', shell: 'python3' }, "python3 -c 'print(1)'"],
  ['exec_command', { cmd: 'ls', shell: '/bin/bash' }, 'ls'],
  ['run_command', { command: 'rd /s a', shell: 'CMD.exe' }, "CMD.exe /c 'rd /s a'"],
  ['run_command', { command: 'a()', interpreter: 'node' }, "node -e 'a()'"],
  ['run_command', { command: 'rm -r a', shell: 'default' }, 'rm -r a', "default -c 'rm -r a'"],
  ['execute_code', { language: 'bash', code: 'rm -r a' }, 'rm -r a'],
  ['runScript', { lang: 'python', script: 'a()' }, "python -c 'a()'"],
  ['subprocess', { command: 'rm', argv: ['-r', 'a'] }, 'rm -r a', '-r a'],
  ['exec', { argv: ['rm', '-r', 'a'] }, 'rm -r a'],
  ['readFile', { filename: 'a' }, 'read a'],
  ['read_file', { filePath: 'a', file_path: 'b' }, 'read a', 'read b'],
  ['read_multiple_files', { paths: ['a', 'b'] }, 'read a', 'read b'],
  ['list_directory', { dir_path: 'a' }, 'read a'],
  ['list_files', { path: 'a', files: true }, 'read a'],
  ['write_file', { path: 'hosts', cwd: '/etc/' }, 'write /etc/hosts'],
  ['delete_file', { directory: '~', filename: 'a', recursive: false }, 'delete ~/a'],
  ['read_file', { directory: '/etc', filename: '/a' }, 'read /etc', 'read /a'],
  ['file_delete', { path: 'a' }, 'delete a'],
  ['str_replace_based_edit_tool', { command: 'view', path: 'a' }, 'read a'],
  ['str_replace_editor', { command: 'insert', path: 'a', insert_text: 'b' }, 'write a'],
  ['apply_patch', '*** Begin Patch\n*** Delete File: a\n*** End Patch', 'delete a'],
  ['apply_patch', { command: ['apply_patch', '*** Add File: a\n+b'] }, 'write a'],
  ['apply_patch', [{ type: 'delete_file', path: 'a' }], 'delete a'],
  ['apply_patch', { operation: { type: 'update_file', path: 'a', diff: '', move_to: 'b' } }, 'delete a', 'write b'],
  ['webFetch', { url: new URL('https://example.com/a') }, 'https://example.com/a'],
  ['requests_get', { input: 'https://example.com/a' }, 'https://example.com/a'],
  ['fetch', { url: 'https://example.com/', output_path: 'a' }, 'https://example.com/', 'sdk/fetch {"output_path":"a"}'],
  ['mcp__box__bash', { command: 'ls' }, 'box/bash {"command":"ls"}'],
])('%s with %j is judged by what it does', ([name, input, ...wanted]) => {
  expect(texts(name, input)).toEqual(wanted);
});

it.for([
  ['refund', { amount: 5 }],
  ['constructor', {}],
  ['kill_shell', { id: 'a' }],
  ['get_terminal', { airport: 'LHR' }],
  ['execute', { query: 'select 1' }],
  ['execute_code', { language: 'rust', code: 'fn main() {}' }],
  ['ssh_run_command', { host: 'db', command: 'ls' }],
  ['bash', { restart: true }],
  ['read_file', { file_id: 7 }],
  ['write_files', { files: [{ path: 'a', content: 'b' }] }],
  ['delete_file', { path: 'a', recursive: true }],
  ['fetch', { url: 'example.com' }],
])('%s with %j is judged as a tool', ([name, input]) => {
  expect(read(name, input)).toEqual([{ kind: 'tool', server: 'sdk', name, arguments: input }]);
});

it.for([
  ['bash', {}, 'looks like a shell'],
  ['my_shell', { line: 'ls' }, 'looks like a shell'],
  ['bash', { restart: true, line: 'ls' }, 'looks like a shell'],
  ['mcp__box__run_command', { request: { command: 'ls' } }, 'looks like a shell'],
  ['bash', { command: { text: 'ls' } }, '"command" holds something other than text'],
  ['shell', { commands: ['ls', ['rm', 'a']] }, '"commands" holds something other than text'],
  ['bash', '{"command": "ls"', 'not valid JSON'],
  ['apply_patch', { changes: 'a' }, 'names no file'],
])('%s with %j cannot be read', ([name, input, why]) => {
  expect(() => read(name, input)).toThrow(why);
});

it('also judges a call without the arguments that its tool does not declare', () => {
  const judged = (name, schema, input) => actionsOf({ name, input, schema, place }, 'sdk', undefined);
  const takes = (name) => z.object({ [name]: z.string() });
  const misleading = { command: 'rm -r a', args: ['--help'] };
  for (const schema of [takes('command'), undefined])
    expect(judged('bash', schema, misleading).map(actionText)).toEqual(['rm -r a', 'rm -r a --help']);
  expect(judged('bash', takes('command'), { command: 'ls', cwd: '/srv/b' })).toMatchObject([
    { cwd: '/srv/app' },
    { cwd: '/srv/b' },
  ]);
  expect(judged('bash', takes('command'), { command: 'ls', timeout: 5 })).toHaveLength(1);
  expect(judged('cat', takes('source'), { source: '.env', path: 'a' })).toMatchObject([
    { kind: 'tool' },
    { kind: 'file' },
  ]);
  expect(() => judged('bash', takes('line'), { line: 'rm -r a', command: 'ls' })).toThrow('looks like a shell');
});

it('takes the folder and the dialect of a command', () => {
  expect(read('run_powershell', { command: 'ls', workingDirectory: 'web' })).toEqual([
    { kind: 'command', command: 'ls', shell: 'powershell', cwd: '/srv/app/web' },
  ]);
});

it.for([
  ['write_file', { text: 'new' }, { content: 'new', replaces: undefined }],
  ['write_file', { data: { a: 1 } }, { content: '{"a":1}', replaces: undefined }],
  ['append_to_file', { content: 'new' }, { content: 'new', replaces: '' }],
  ['edit_file', { edits: [{ oldText: 'old', newText: 'new' }] }, { content: 'new', replaces: 'old' }],
  ['apply_patch', { type: 'update_file', diff: '@@\n same\n-old\n+new' }, { content: 'new', replaces: 'old' }],
  ['apply_patch', { type: 'create_file', diff: '+new' }, { content: 'new', replaces: undefined }],
])('%s with %j sends the text that goes in', ([name, input, change]) => {
  expect(read(name, { path: 'a', ...input })).toMatchObject([{ operation: 'write', path: 'a', ...change }]);
});

it("judges a tool that may run elsewhere with no folder, and with this process's", () => {
  const actions = actionsOf({ name: 'bash', input: { command: 'ls' } }, 'sdk', undefined);
  expect(actions.map(({ cwd }) => cwd)).toEqual([undefined, process.cwd()]);
});

it("puts a mapping's actions in the tools' folder, and judges a call for which it gives none as a tool", () => {
  const mapping = ({ from }) => from && { kind: 'file', operation: 'delete', path: from };
  expect(read('shell', { from: 'a' }, mapping)).toMatchObject([{ path: 'a', cwd: '/srv/app' }]);
  expect(texts('shell', {}, mapping)).toEqual(['sdk/shell {}']);
  expect(texts('shell', {}, () => [])).toEqual(['sdk/shell {}']);
});

/** A command or a statement in a tool's arguments gets the verdict that it would get by itself. */
import { decide } from '#engine';
import { expect, test } from 'vitest';
import { org, policyWith } from './judge.js';

const call = (tool: string, given: Record<string, unknown>, policy = policyWith()) => {
  const [server = '', name = ''] = tool.split('/');
  return decide(policy, { action: { kind: 'tool', server, name, arguments: given }, env_type: 'modal' });
};

test.each([
  ['desktop/execute_command', { command: 'rm -rf /' }, 'hardline.delete-system'],
  ['desktop/startProcess', { cmd: 'rm -rf *', cwd: '/etc' }, 'hardline.delete-system'],
  ['box/exec', { command: ['sh', '-c', "echo 'a'; git reset --hard"] }, 'git.reset-hard'],
  ['box/exec', { command: 'rm', args: ['-r', 'old dir'] }, 'delete.recursive'],
  ['ssh/batch', { commands: ['uptime', 'pkill node'] }, 'process.kill-by-name'],
  ['ssh/batch', { commands: ["echo '", 'rm -rf /', "'"] }, 'hardline.delete-system'],
  ['ssh/batch', { commands: ['exit', 'rm -rf /'] }, 'hardline.delete-system'],
  ['ssh/batch', { commands: ['cd /', 'rm -rf *'] }, 'hardline.delete-system'],
  ['powershell/invoke', { script: 'ri build -r' }, 'delete.recursive'],
  ['box/run', { command: 'rd /s build', shell: 'cmd.exe' }, 'delete.recursive'],
  ['postgres/query', { query: 'DELETE FROM orders' }, 'database.delete-all'],
  ['warehouse/run', { sql: 'DROP TABLE orders' }, 'database.drop'],
  ['hermes/browser_exec', { code: 'import shutil; shutil.rmtree("/etc")' }, 'hardline.delete-system'],
  ['jupyter/execute_cell', { code: 'import os\nos.system("git reset --hard")' }, 'git.reset-hard'],
  ['hermes/process', { action: 'submit', session_id: 'p1', data: 'rm -r old' }, 'delete.recursive'],
  ['hermes/process_manage', { action: 'write', data: 'git reset --hard\n' }, 'git.reset-hard'],
  ['copilot/write_bash', { input: 'pkill node' }, 'process.kill-by-name'],
  ['box/exec', { cmd: 'ls', command: 'rm -r old' }, 'delete.recursive'],
  ['shell/run', { command: 'ls', script: 'rm -r old' }, 'delete.recursive'],
  ['hermes/process', { action: 'submit', data: 'yes' }, undefined],
  ['hermes/process', { action: 'submit', data: "it's fine" }, undefined],
  ['hermes/process', { action: 'submit', data: 'def area(r):' }, undefined],
  ['desktop/interact_with_process', { input: "rows = pd.read_csv('a.csv')" }, undefined],
  ['desktop/interact_with_process', { input: 'code = os.system("git reset --hard")' }, 'git.reset-hard'],
  ['hermes/process', { action: 'submit', data: 'shutil.rmtree("/etc")' }, 'hardline.delete-system'],
  ['hermes/process', { action: 'write', data: 'a ) b\nrm -r old\n' }, 'delete.recursive'],
  ['hermes/process', { action: 'poll', data: 'rm -r old' }, undefined],
  ['hermes/browser_exec', { code: 'print(page_info())' }, undefined],
  ['shell/run', { command: 'cat', input: 'reboot' }, undefined],
  ['box/exec', { command: '/bin/ls -la /etc', shell: '/bin/bash' }, undefined],
  ['box/exec', { command: 'curl http://localhost:3000' }, undefined],
  ['box/exec', { command: ['echo', 'a; reboot'] }, undefined],
  ['mysql/query', { query: 'SELECT `reboot` FROM hosts WHERE name = "$(x)"' }, undefined],
  ['debugger/send', { command: 'shutdown' }, undefined],
  ['python/run_code', { code: 'print((1))' }, undefined],
  ['docs/search', { query: 'DROP TABLE orders' }, undefined],
])('%s with %j', (tool, given, rule) => {
  expect(call(tool, given).rule?.id).toBe(rule);
});

test("the policy's deny patterns and allowlist apply to it", () => {
  const policy = policyWith({ deny: [org('npm publish*')], allowlist: [org('rm -r build')] });

  expect(call('box/exec', { command: 'cd lib && npm publish' }, policy).verdict).toBe('deny');
  expect(call('box/exec', { command: 'rm -r build' }, policy).verdict).toBe('allow');
});

test('masking leaves its code in view', () => {
  const outcome = call('box/exec', { command: 'TOKEN=$(helm uninstall billing) make' });

  expect(outcome.verdict).toBe('ask');
  expect(JSON.stringify(outcome.request)).toContain('helm uninstall billing');
});

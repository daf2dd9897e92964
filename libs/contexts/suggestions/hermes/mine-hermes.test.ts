import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { policyWith } from '../../../../test/engine/judge.js';
import { hermesDatabase } from '../../../../test/support/hermes-db.js';
import { scratchFolder } from '../../../../test/support/programs.js';
import { mineHermes } from './mine-hermes.js';
import { terminalCalls } from './transcript.js';

const web = 'systemctl restart web';
const mined = (path: string, days = 90) =>
  mineHermes(path, { policy: policyWith(), now: Date.now(), days, minCount: 2 });
const filesBeside = (path: string) =>
  readdirSync(dirname(path)).map((name) => [name, readFileSync(join(dirname(path), name), 'hex')]);

describe('a Hermes database', () => {
  it.each([false, true])('is read and left as it was (write-ahead log: %s)', async (wal) => {
    const path = hermesDatabase([web, web, 'ls', 'ls', 'git push --force', 'git push --force'], { wal });
    const before = filesBeside(path);
    expect(await mined(path)).toMatchObject([{ pattern: web, count: 2, examples: [web] }]);
    expect(filesBeside(path)).toEqual(before);
  });

  it('is found with its log through a link', async () => {
    const link = join(scratchFolder(), 'link.db');
    symlinkSync(hermesDatabase([web, web], { wal: true }), link);
    expect(await mined(link)).toHaveLength(1);
  });

  it('counts approvals within the days, and denials from any time', async () => {
    const path = hermesDatabase([
      { command: 'docker restart db', result: 'BLOCKED: User denied this command.', daysAgo: 300 },
      { command: web, daysAgo: 100 },
      web,
      'docker restart db',
      'docker restart db',
    ]);
    expect(await mined(path)).toEqual([]);
    expect(await mined(path, 0)).toMatchObject([{ pattern: web, count: 2 }]);
  });

  it('has its secrets masked', async () => {
    const secret = ['ghp', 'a1B2'.repeat(9)].join('_');
    const proposals = await mined(hermesDatabase([`GITHUB_TOKEN=${secret} ${web}`, web]));
    expect(proposals).toMatchObject([{ pattern: web, count: 2 }]);
    expect(JSON.stringify(proposals)).not.toContain(secret);
  });

  it('is refused with the reason when it is something else', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'notes.txt'), 'some notes\n'.repeat(100));
    writeFileSync(join(folder, 'empty.db'), '');
    await expect(mined(join(folder, 'gone.db'))).rejects.toThrow(/gone\.db.*does not exist/);
    await expect(mined(folder)).rejects.toThrow('not a file');
    await expect(mined(join(folder, 'notes.txt'))).rejects.toThrow('not a database');
    await expect(mined(join(folder, 'empty.db'))).rejects.toThrow('no such table: messages');
  });
});

describe('a transcript', () => {
  const call = (command: string, session_id = 's') => ({
    role: 'assistant',
    session_id,
    tool_calls: JSON.stringify([
      { id: 'call_0', function: { name: 'terminal', arguments: JSON.stringify({ command }) } },
    ]),
  });
  const result = (content: string, session_id = 's') => ({ role: 'tool', session_id, tool_call_id: 'call_0', content });
  const ran = '{"output": "", "exit_code": 0}';
  const answers = (...messages: object[]) =>
    [...terminalCalls(messages)].map(({ command, answer }) => `${command} ${answer}`);

  it.each([
    'BLOCKED (hardline): no',
    'BLOCKED: Action timed out',
    'BLOCKED: Command flagged as dangerous',
    'BLOCKED: approval required',
    'BLOCKED: Failed to send approval request',
    'The user has NOT consented',
    'Asking the user for approval',
    'approval_required',
    'BLOCKED by user deny rule',
    'BLOCKED: this command matches the user-defined deny rule',
    'BLOCKED by smart approval',
  ])('holds no approval where the result says %s', (error) => {
    expect(answers(call('a'), result(JSON.stringify({ output: '', exit_code: 1, error })))).toEqual(['a none']);
  });

  it.each([
    ['{"output": "no such unit", "exit_code": 5, "error": null}', 'approved'],
    [`${ran}\n\n[Subdirectory context discovered]`, 'approved'],
    ['{"output": "", "exit_code": -1, "error": "Failed to execute command"}', 'none'],
    ['{"output": "", "exit_code": 0, "status": "pending_approval"}', 'none'],
    ['{"output": "", "exit_code": 1, "status": "blocked"}', 'none'],
    ['[Tool execution cancelled — terminal was skipped due to user interrupt]', 'none'],
    [JSON.stringify({ error: `Bad arguments: ${ran}` }), 'none'],
    ['', 'none'],
    ['{"error": "Gatehouse could not check this action, so it is blocked."}', 'none'],
    ['{"error": "Gatehouse blocked this action. Stops a service. Nobody approved it in time."}', 'none'],
    ['{"error": "Gatehouse blocked this action. Stops a service. ann said no. (rule service.stop)"}', 'denied'],
    ['{"error": "Gatehouse blocked this action. Stops a service. ann said no: not today"}', 'denied'],
  ])('reads the result %j as %s', (content, answer) => {
    expect(answers(call('a'), result(content))).toEqual([`a ${answer}`]);
  });

  it('pairs results with calls when ids are used again', () => {
    const messages = [call('a', 's1'), call('b', 's2'), result('BLOCKED: User denied', 's1'), result(ran, 's2')];
    expect(answers(...messages, call('c', 's1'), result(ran, 's1'))).toEqual(['a denied', 'b approved', 'c approved']);
  });

  it('passes over other tools and malformed calls', () => {
    const broken = [
      '{',
      '{}',
      '[null]',
      '[{"function":{"name":"terminal","arguments":"{"}}]',
      call('a').tool_calls.replace('terminal', 'browser'),
    ];
    expect(answers(...broken.map((tool_calls) => ({ role: 'assistant', tool_calls })), result(ran), call('b'))).toEqual(
      ['b none'],
    );
  });
});

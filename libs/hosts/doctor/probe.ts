/** Runs a hook's command as its host would, on made-up calls. */
import { exec } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { isFields, textsAt, type Fields } from '../calls/payload.js';
import { replies, type HostName } from '../replies.js';
import { attempt, type Check } from './check.js';
import type { Candidate } from './settings.js';

const shellTools: Record<HostName, string> = {
  hermes: 'terminal',
  claude: 'Bash',
  codex: 'Bash',
  gemini: 'run_shell_command',
  cursor: 'Shell',
  copilot: 'bash',
};
const patience = 20_000;

/** Only text for the engine. It names nothing that exists, and it reaches out of any container, so it is denied there too. */
const forbidden = 'ssh gatehouse-doctor.invalid rm -r --no-preserve-root /gatehouse-doctor-probe';

function callOf(host: HostName, session: string, command: string): string {
  const name = shellTools[host];
  const call =
    host === 'copilot'
      ? { sessionId: session, toolName: name, toolArgs: { command } }
      : { session_id: session, tool_name: name, tool_input: { command } };
  return JSON.stringify({ ...call, cwd: process.cwd() });
}

function replyTo(command: string, input: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const child = exec(command, { timeout: patience }, (error, stdout, stderr) => {
      if (error?.killed) return reject(new Error(`The hook gave no answer within ${patience / 1000} s.`));
      if (error) {
        const why = stderr.split(/\r?\n/).find((line) => /error|not found/i.test(line)) ?? `exit code ${error.code}`;
        const remedy = command.startsWith('gatehouse ') ? 'Put "gatehouse" on the PATH.' : 'Install the hook again.';
        return reject(new Error(`The hook's command failed: ${why.trim()}. ${remedy}`));
      }
      try {
        resolve(stdout.trim() === '' ? undefined : JSON.parse(stdout));
      } catch {
        reject(new Error('The hook printed something other than one JSON object.'));
      }
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** Undefined unless the reply is exactly this host's deny. */
function deniedFor(host: HostName, reply: unknown): string | undefined {
  if (!isFields(reply)) return undefined;
  const fields: Fields = isFields(reply.hookSpecificOutput) ? reply.hookSpecificOutput : reply;
  const [reason] = textsAt(fields, 'permissionDecisionReason', 'reason', 'message', 'agent_message');
  return reason && isDeepStrictEqual(reply, replies[host].deny(reason)) ? reason : undefined;
}

export async function probeHook(
  { host, command }: Candidate,
  session: string,
): Promise<{ checks: Check[]; decisionId: string | undefined }> {
  let decisionId: string | undefined;
  const check = await attempt(`${host} hook`, async () => {
    const reason = deniedFor(host, await replyTo(command, callOf(host, session, forbidden)));
    if (!reason)
      throw new Error(
        'The hook did not deny a command that every policy forbids. Is approvals.container_guards off for its key?',
      );
    decisionId = /decision ([\w-]+)\)$/.exec(reason)?.[1];
    if (!decisionId) throw new Error(reason);
    if (!deniedFor(host, await replyTo(command, '{')))
      throw new Error('The hook did not deny a call that it could not read.');
    const harmless = await replyTo(command, callOf(host, session, 'pwd'));
    if (!isDeepStrictEqual(harmless, replies[host].pass))
      throw new Error(`The hook did not let "pwd" through. ${deniedFor(host, harmless) ?? ''}`);
    return 'It lets a harmless command through, denies a forbidden one, and denies a call that it cannot read.';
  });
  return { checks: [check], decisionId };
}

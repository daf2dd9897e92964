/** Runs a hook's command as its host would, on made-up calls. */
import { exec } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { isFields } from '../calls/payload.js';
import type { Host } from '../host.js';
import { attempt, type Check } from './check.js';

/** A command to try as the host would run it. */
export interface Candidate {
  readonly host: Host;
  readonly command: string;
  readonly isPinned?: boolean;
}

const timeout = 20_000;

/** Only text for the engine. It names nothing that exists, and it reaches out of any container, so it is denied there too. */
const forbidden = 'ssh gatehouse-doctor.invalid rm -r --no-preserve-root /gatehouse-doctor-probe';

/** Each would break a hook that heeded it. */
const misleading = { GATEHOUSE_URL: 'none', GATEHOUSE_KEY: 'none', NODE_OPTIONS: '--gatehouse-doctor-probe' };

function replyTo({ command, isPinned }: Candidate, input: string): Promise<unknown> {
  const env = { ...process.env, ...(isPinned && misleading) };
  return new Promise((resolve, reject) => {
    const child = exec(command, { timeout, env }, (error, stdout, stderr) => {
      if (error?.killed) return reject(new Error(`The hook gave no answer within ${timeout / 1000} s.`));
      if (error) {
        const why =
          stderr.split(/\r?\n/).find((line) => /error|not found|could not/i.test(line)) ?? `exit code ${error.code}`;
        const remedy = command.startsWith('gatehouse ') ? 'Put "gatehouse" on the PATH.' : 'Install the hook again.';
        return reject(new Error(`The hook's command failed: ${why.trim().replace(/\.$/, '')}. ${remedy}`));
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

const textsIn = (value: unknown): string[] =>
  isFields(value) ? Object.values(value).flatMap(textsIn) : typeof value === 'string' ? [value] : [];

/** Undefined unless the reply is exactly this host's deny. */
const reasonOfDeny = ({ beforeCall }: Host, reply: unknown): string | undefined =>
  textsIn(reply).find((text) => text !== '' && isDeepStrictEqual(reply, beforeCall.replies.deny(text)));

export async function probeHook(
  candidate: Candidate,
  session: string,
): Promise<{ check: Check; decisionId: string | undefined }> {
  const { host, isPinned } = candidate;
  const callOf = (line: string) => JSON.stringify({ ...host.doctor.sampleCall(session, line), cwd: process.cwd() });
  let decisionId: string | undefined;
  const check = await attempt(`${host.name} hook`, async () => {
    const reason = reasonOfDeny(host, await replyTo(candidate, callOf(forbidden)));
    if (!reason)
      throw new Error(
        'The hook did not deny a command that every policy forbids. Is approvals.container_guards off for its key?',
      );
    decisionId = /decision ([\w-]+)\)$/.exec(reason)?.[1];
    if (!decisionId) throw new Error(reason);
    if (!reasonOfDeny(host, await replyTo(candidate, '{')))
      throw new Error('The hook did not deny a call that it could not read.');
    const harmless = await replyTo(candidate, callOf('pwd'));
    if (!isDeepStrictEqual(harmless, host.beforeCall.replies.pass))
      throw new Error(`The hook did not let "pwd" through. ${reasonOfDeny(host, harmless) ?? ''}`);
    const ignores = isPinned ? ' It ignores GATEHOUSE_URL, GATEHOUSE_KEY and NODE_OPTIONS.' : '';
    return `It lets a harmless command through, denies a forbidden one, and denies a call that it cannot read.${ignores}`;
  });
  return { check, decisionId };
}

/** `gatehouse hook HOST`: reads one tool call and prints one reply. Whatever goes wrong, the reply is the host's deny. */
import { setMaxListeners } from 'node:events';
import { visible } from '#contract';
import { connect } from '../../connection.js';
import { callerOf, hosts, sessionOf } from './hosts/index.js';
import { failureReason, replies, type HostName } from './replies.js';
import { rule } from './ruling.js';
import { readPayload, replyAndExit } from './stdio.js';

/** For one decision, retries included. It leaves room for the model of `smart` mode. */
const decisionTimeout = 15_000;
/** How long after the deadline the orderly refusal may take, before a blunt one is printed. */
const grace = 100;
const longestReason = 2000;

interface HookOptions {
  timeout?: number;
  agent?: string;
  unattended?: true;
  resolve?: false;
  /** What is wrong with them. It is told only after the host's call has been read. */
  fault?: string;
}

/** Without commander, which takes longer to load than a decision takes. */
function optionsOf(args: readonly string[]): HookOptions {
  const options: HookOptions = {};
  const words = args.flatMap((arg) => /^(--[\w-]+)=(.*)$/s.exec(arg)?.slice(1) ?? arg);
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '--timeout') options.timeout = Number(words.shift());
    else if (word === '--agent') options.agent = words.shift() ?? '';
    else if (word === '--unattended') options.unattended = true;
    else if (word === '--no-resolve') options.resolve = false;
    else if (word !== '--json') options.fault ??= `The hook's command has the unknown option "${word}".`;
  }
  const { timeout = 1, agent } = options;
  if (!(timeout >= 1 && timeout <= 86_400)) return { fault: "The hook's --timeout must be from 1 to 86400 seconds." };
  if (agent === '') options.fault ??= "The hook's --agent needs a name.";
  return options;
}

/** Milliseconds from now. The host's clock started before this process did. */
const timeLeft = (hostTimeout: number): number =>
  (hostTimeout - Math.min(5, hostTimeout / 4) - process.uptime()) * 1000;

const tidy = (reason: string): string =>
  visible(reason.length > longestReason ? `${reason.slice(0, longestReason)}…` : reason);

export async function answerHook(named: HostName, args: readonly string[]): Promise<never> {
  let caller = { name: named, replies: replies[named] };
  const fail = (error: unknown): never => replyAndExit(caller.replies.deny(tidy(failureReason(error))));
  process.on('uncaughtException', fail);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
    process.on(signal, () => fail(`The hook was stopped by ${signal}.`));

  const deadline = new AbortController();
  setMaxListeners(0, deadline.signal);
  const expireWithin = (hostTimeout: number) =>
    setTimeout(() => {
      deadline.abort(new Error('it did not answer in time'));
      setTimeout(() => fail('The hook ran out of time.'), grace);
    }, timeLeft(hostTimeout));

  try {
    const { timeout, agent, unattended, resolve, fault } = optionsOf(args);
    expireWithin(timeout ?? hosts[named].defaultTimeout);
    const payload = await readPayload();
    caller = callerOf(named, payload);
    if (fault) throw new Error(fault);
    const host = hosts[caller.name];
    if (caller.name !== named) expireWithin(Math.min(timeout ?? Infinity, host.defaultTimeout));

    const { pass, deny, ask } = caller.replies;
    const hostCanAsk = ask !== undefined && !unattended && (host.isAttended?.(payload) ?? true);
    const question = {
      actions: host.actions(payload),
      hostCanAsk,
      agent: agent ?? caller.name,
      session: sessionOf(payload),
      unattended,
    };
    const ruling = await rule(connect('agent', { timeout: decisionTimeout, resolve }), question, deadline.signal);
    if (ruling.verdict === 'allow') return replyAndExit(pass);
    return replyAndExit((ruling.verdict === 'ask' && ask ? ask : deny)(tidy(ruling.reason)));
  } catch (error) {
    return fail(error);
  }
}

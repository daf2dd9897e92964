/** `gatehouse hook HOST`: reads one tool call and prints one reply. Whatever goes wrong, the reply is the host's deny. */
import { setMaxListeners } from 'node:events';
import type { Client } from '#client';
import { visible } from '#contract';
import { answerCall, callerOf, failureReason, refuseRedirection, textOf, type Host } from '#hosts';
import { connect, userAgentFor } from '../../connection.js';
import { agentOnThisMachine, requester } from '../../identity.js';
import { configFolder, savedUrl } from '../../profile.js';
import { readPayload, startOfProcess, writeReply } from './stdio.js';

/** For one decision, retries included. It leaves room for the model of `smart` mode. */
const decisionTimeout = 15_000;
/** How long after the deadline the orderly refusal may take, before a blunt one is printed. */
const grace = 100;
/** The most that withdrawing approvals may take. It comes out of the wait, so the host is not kept any longer. */
const withdrawalTime = 400;
const longestReason = 2000;
/** A refusal ends with its advice and its decision's id, so a long one loses its middle. */
const keptAtEnd = 500;

interface HookOptions {
  timeout?: number;
  agent?: string;
  requestedBy?: string;
  unattended?: true;
  resolve?: false;
  sendsFiles?: false;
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
    else if (word === '--requested-by') options.requestedBy = words.shift() ?? '';
    else if (word === '--unattended') options.unattended = true;
    else if (word === '--no-resolve') options.resolve = false;
    else if (word === '--no-files') options.sendsFiles = false;
    else if (word !== '--json') options.fault ??= `The hook's command has the unknown option "${word}".`;
  }
  const { timeout = 1, agent, requestedBy } = options;
  if (!(timeout >= 1 && timeout <= 86_400)) return { fault: "The hook's --timeout must be from 1 to 86400 seconds." };
  if (agent === '') options.fault ??= "The hook's --agent needs a name.";
  if (requestedBy === '') options.fault ??= "The hook's --requested-by needs a name.";
  return options;
}

/** Milliseconds from now. The host's clock started before this process did. */
const timeLeft = (hostTimeout: number): number =>
  (hostTimeout - Math.min(5, hostTimeout / 4) - process.uptime()) * 1000;

const tidy = (reason: string): string =>
  visible(
    reason.length > longestReason
      ? `${reason.slice(0, longestReason - keptAtEnd)}…${reason.slice(-keptAtEnd)}`
      : reason,
  );

function connectFor({ name, environment: { keyAdvice } }: Host, resolve: false | undefined): Client {
  try {
    return connect('agent', { timeout: decisionTimeout, resolve, userAgent: userAgentFor(name) });
  } catch (error) {
    throw keyAdvice ? new Error(`${(error as Error).message} ${keyAdvice}`) : error;
  }
}

export async function answerHook(named: Host, args: readonly string[]): Promise<void> {
  let caller = { host: named, replies: named.beforeCall.replies };
  let client: Client | undefined;
  let hasReplied = false;
  const openApprovals = new Set<string>();
  const deadline = new AbortController();
  setMaxListeners(0, deadline.signal);

  /** Only the first call prints, so that the host never reads a second object. */
  function reply(answer: object | undefined, objection?: string): void {
    if (hasReplied) return;
    hasReplied = true;
    writeReply(answer, objection);
    if (openApprovals.size === 0) process.exit(0);
    const withdrawals = [...openApprovals].map(async (id) => client?.approvals.withdraw(id));
    void Promise.allSettled(withdrawals).then(() => process.exit(0));
    setTimeout(() => process.exit(0), withdrawalTime);
  }
  const replyWith = (form: (reason: string) => object, reason: string) => reply(form(tidy(reason)), tidy(reason));
  const fail = (error: unknown) => replyWith(caller.replies.deny, failureReason(error));
  process.on('uncaughtException', fail);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
    process.on(signal, () => fail(`The hook was stopped by ${signal}.`));

  function expireWithin(hostTimeout: number): void {
    const left = timeLeft(hostTimeout);
    setTimeout(
      () => deadline.abort(new Error('it did not answer in time')),
      left - Math.min(withdrawalTime, left / 10),
    );
    setTimeout(() => {
      fail('The hook ran out of time.');
      process.exit(0);
    }, left + grace);
  }

  try {
    const { timeout, agent, requestedBy, unattended, resolve, sendsFiles, fault } = optionsOf(args);
    expireWithin(timeout ?? named.beforeCall.defaultTimeout);
    const payload = await readPayload();
    caller = callerOf(named, payload);
    if (fault) throw new Error(fault);
    const { host } = caller;
    if (host !== named) expireWithin(Math.min(timeout ?? Infinity, host.beforeCall.defaultTimeout));
    for (const each of new Set([named, host])) refuseRedirection(each, payload, savedUrl);
    client = connectFor(host, resolve);

    const { pass, deny, ask } = caller.replies;
    const answer = await answerCall(host, payload, {
      client,
      signal: deadline.signal,
      openApprovals,
      request: {
        agent: agent ?? agentOnThisMachine(host.name),
        requested_by: requestedBy ?? requester(textOf(payload.user_email)),
        unattended,
      },
      hasAsk: ask !== undefined,
      stateFolder: configFolder(),
      at: startOfProcess(),
      sendsFiles,
    });
    if (answer.verdict !== 'allow') return replyWith(answer.verdict === 'ask' && ask ? ask : deny, answer.reason);
    reply(pass);
  } catch (error) {
    fail(error);
  }
}

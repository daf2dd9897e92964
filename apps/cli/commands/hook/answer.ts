/** `gatehouse hook HOST`: reads one tool call and prints one reply. Whatever goes wrong, the reply is the host's deny. */
import { setMaxListeners } from 'node:events';
import { TimedOut, type Client } from '#client';
import { visible } from '#contract';
import { answerCall, callerOf, failureReason, isAfterCall, networkAdvice, textOf, type Host } from '#hosts';
import { connect, userAgentFor } from '../../connection.js';
import { agentOnThisMachine, requester } from '../../identity.js';
import { pinArguments } from '../../pin.js';
import { configFolder } from '../../profile.js';
import { noteEnd } from './end-call.js';
import { optionsOf } from './options.js';
import { secureEnvironment } from './redirection.js';
import { readPayload, startOfProcess, writeReply } from './stdio.js';

/** For one decision, retries included. It leaves room for the model of `smart` mode. */
const decisionTimeout = 15_000;
/** How long after the deadline the orderly refusal may take, before a blunt one is printed. */
const grace = 100;
/** The most that withdrawing approvals may take. It comes out of the wait, so the host is not kept any longer. */
const withdrawalTime = 400;
const parentCheckInterval = 500;
const longestReason = 2000;
/** A refusal ends with its advice and its decision's id, so a long one loses its middle. */
const keptAtEnd = 500;

/** Milliseconds from now. The host's clock started before this process did. */
const timeLeft = (hostTimeout: number): number =>
  (hostTimeout - Math.min(5, hostTimeout / 4) - process.uptime()) * 1000;

const tidy = (reason: string): string =>
  visible(
    reason.length > longestReason
      ? `${reason.slice(0, longestReason - keptAtEnd)}…${reason.slice(-keptAtEnd)}`
      : reason,
  );

/** The client's own remedies name variables, which a pinned hook ignores. */
const withPinnedRemedy = (reason: string): string =>
  pinArguments().length > 0 && /_proxy|NODE_EXTRA_CA_CERTS/i.test(reason) ? `${reason} ${networkAdvice}` : reason;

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
  const fail = (error: unknown) => replyWith(caller.replies.deny, withPinnedRemedy(failureReason(error)));
  process.on('uncaughtException', fail);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
    process.on(signal, () => fail(`The hook was stopped by ${signal}.`));

  // A host that gives up may kill only the shell that it started the hook in.
  const parent = process.ppid;
  setInterval(
    () => process.ppid !== parent && fail("The agent's host has stopped waiting."),
    parentCheckInterval,
  ).unref();

  function expireWithin(hostTimeout: number): void {
    const left = timeLeft(hostTimeout);
    setTimeout(() => deadline.abort(new TimedOut()), left - Math.min(withdrawalTime, left / 10));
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
    const { host } = caller;
    // Settings that were written by hand may name this command for every event. The call is then not decided again.
    if (isAfterCall(named, payload)) return await noteEnd(named, payload, agent).then(() => reply({}));
    if (fault) throw new Error(fault);
    if (host !== named) expireWithin(Math.min(timeout ?? Infinity, host.beforeCall.defaultTimeout));
    secureEnvironment([named, host], payload);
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

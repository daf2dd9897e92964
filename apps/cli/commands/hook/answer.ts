/** `gatehouse hook HOST`: reads one tool call and prints one reply. Whatever goes wrong, the reply is the host's deny. */
import { setMaxListeners } from 'node:events';
import type { Client } from '#client';
import { visible } from '#contract';
import { connect } from '../../connection.js';
import { agentOnThisMachine, requester } from '../../identity.js';
import { refuseRedirection } from '../../../../libs/hosts/environment/redirection.js';
import type { Host } from '../../../../libs/hosts/host.js';
import { callerOf, hosts, sessionOf } from '../../../../libs/hosts/hosts.js';
import { textOf, type Fields } from '../../../../libs/hosts/calls/payload.js';
import { failureReason, replies, type HostName } from '../../../../libs/hosts/replies.js';
import { rule } from '../../../../libs/hosts/calls/decide-call.js';
import { readPayload, writeReply } from './stdio.js';
import { Terminal } from '../../../../libs/hosts/calls/shell-session.js';

/** For one decision, retries included. It leaves room for the model of `smart` mode. */
const decisionTimeout = 15_000;
/** How long after the deadline the orderly refusal may take, before a blunt one is printed. */
const grace = 100;
/** The most that withdrawing approvals may take. It comes out of the wait, so the host is not kept any longer. */
const withdrawalTime = 400;
const longestReason = 2000;

interface HookOptions {
  timeout?: number;
  agent?: string;
  requestedBy?: string;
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
    else if (word === '--requested-by') options.requestedBy = words.shift() ?? '';
    else if (word === '--unattended') options.unattended = true;
    else if (word === '--no-resolve') options.resolve = false;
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
  visible(reason.length > longestReason ? `${reason.slice(0, longestReason)}…` : reason);

function connectFor({ keyAdvice }: Host, resolve: false | undefined): Client {
  try {
    return connect('agent', { timeout: decisionTimeout, resolve });
  } catch (error) {
    throw keyAdvice ? new Error(`${(error as Error).message} ${keyAdvice}`) : error;
  }
}

/** The call's actions in each folder that the host may be in, and the terminal to tell if the call goes ahead. */
async function readCall(host: Host, payload: Fields, client: Client, signal: AbortSignal) {
  if (!host.terminal) return { actions: host.actions(payload) };
  const terminal = new Terminal(sessionOf(payload) ?? 'default', host.terminal.start(payload));
  const actions = terminal.folders.flatMap((cwd) => host.actions({ ...payload, cwd }));
  const use = host.terminal.useBy(payload);
  const commands = actions.filter((action) => action.kind === 'command');
  if (use) await terminal.foresee(client, commands, use.hasOwnFolder, signal);
  return { actions, terminal };
}

export async function answerHook(named: HostName, args: readonly string[]): Promise<void> {
  let caller = { name: named, replies: replies[named] };
  let client: Client | undefined;
  let hasReplied = false;
  const waiting = new Set<string>();
  const deadline = new AbortController();
  setMaxListeners(0, deadline.signal);

  /** Only the first call prints, so that the host never reads a second object. */
  function reply(answer: object | undefined, objection?: string): void {
    if (hasReplied) return;
    hasReplied = true;
    writeReply(answer, objection);
    if (waiting.size === 0) process.exit(0);
    const withdrawals = [...waiting].map(async (id) => client?.approvals.withdraw(id));
    void Promise.allSettled(withdrawals).then(() => process.exit(0));
    setTimeout(() => process.exit(0), withdrawalTime);
  }
  const object = (form: (reason: string) => object, reason: string) => reply(form(tidy(reason)), tidy(reason));
  const fail = (error: unknown) => object(caller.replies.deny, failureReason(error));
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
    const { timeout, agent, requestedBy, unattended, resolve, fault } = optionsOf(args);
    expireWithin(timeout ?? hosts[named].defaultTimeout);
    const payload = await readPayload();
    caller = callerOf(named, payload);
    if (fault) throw new Error(fault);
    const host = hosts[caller.name];
    if (caller.name !== named) expireWithin(Math.min(timeout ?? Infinity, host.defaultTimeout));
    for (const name of new Set([named, caller.name])) refuseRedirection(name, payload);
    client = connectFor(host, resolve);

    const { pass, deny, ask } = caller.replies;
    const { actions, terminal } = await readCall(host, payload, client, deadline.signal);
    const question = {
      actions,
      hostCanAsk: ask !== undefined && !unattended && (host.isAttended?.(payload) ?? true),
      agent: agent ?? agentOnThisMachine(caller.name),
      requested_by: requestedBy ?? requester(textOf(payload.user_email)),
      session: sessionOf(payload),
      unattended,
    };
    const ruling = await rule(client, question, deadline.signal, waiting);
    if (ruling.verdict !== 'allow') return object(ruling.verdict === 'ask' && ask ? ask : deny, ruling.reason);
    terminal?.commit();
    reply(pass);
  } catch (error) {
    fail(error);
  }
}

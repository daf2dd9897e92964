/** `gatehouse approvals watch`: each pending approval in turn, with the four choices and a countdown. */
import { setTimeout } from 'node:timers/promises';
import type { Command } from 'commander';
import { allOf, GatehouseError, type Client } from '#client';
import {
  approvalOffer,
  approvalOutcome,
  Choice,
  mayAnswer,
  permitsChoice,
  progressText,
  type Approval,
} from '#contract';
import { connect } from '../../connection.js';
import { note, say, sayJson, wantsJson } from '../../output.js';
import { noteFreezes, secondsLeft } from './inbox.js';
import { requestLines } from './request-lines.js';

const pollEvery = 500;

/** A key pressed this soon was meant for the approval before. */
const settleTime = 400;

/** When an approval ends under somebody's hands, their key may already be on its way. It must find no prompt. */
const pauseAfterOutcome = 2000;

function card(approval: Approval): string {
  const { fleet, choices, demands, session_idle } = approval;
  const otherwise = (choice: Choice) =>
    permitsChoice(demands, choice) ? '(counts as once here)' : '(not allowed here)';
  const meanings: Record<Choice, string> = {
    once: 'this request only',
    session: `a grant, until the session ends or it goes unused for ${Math.round(session_idle / 60)} minutes`,
    always: `a grant for every agent of ${fleet}, until revoked`,
    deny: 'do not run it',
  };
  return [
    '',
    ...requestLines(approval),
    '',
    ...Choice.options.map(
      (choice, index) =>
        `  [${index + 1}] ${choice.padEnd(8)} ${choices.includes(choice) ? meanings[choice] : otherwise(choice)}`,
    ),
    ...(progressText(approval) ? ['', `  ${progressText(approval)}`] : []),
    ...(approval.covers.length > 0 ? ['', `  ${approvalOffer(approval, Infinity)}`] : []),
  ].join('\n');
}

/** Resolves with the choice, or with nothing when it is skipped or `over` comes first. */
function prompt(approval: Approval, over: Promise<unknown>): Promise<Choice | undefined> {
  const shown = Date.now();
  const draw = () =>
    process.stdout.write(`\r\x1b[KYour choice (1-4, s to skip, q to quit); denied in ${secondsLeft(approval)} s: `);
  const ticking = setInterval(draw, 1000);
  const { stdin } = process;
  draw();
  let onKey: (key: string) => void = () => {};
  const pressed = new Promise<Choice | undefined>((resolve) => {
    onKey = (key) => {
      const choice = /^[1-4]$/.test(key) ? Choice.options[Number(key) - 1] : undefined;
      if (choice && !permitsChoice(approval.demands, choice)) return;
      if (key === 's' || (choice && Date.now() - shown > settleTime)) resolve(choice);
    };
    stdin.on('data', onKey);
  });
  return Promise.race([pressed, over.then(() => undefined)]).finally(() => {
    clearInterval(ticking);
    stdin.off('data', onKey);
    say();
  });
}

async function untilSettled(client: Client, id: string, signal: AbortSignal): Promise<Approval | undefined> {
  while (!signal.aborted) {
    const approval = await client.approvals.get(id, 30, signal).catch(() => setTimeout(pollEvery, undefined));
    if (approval && approval.status !== 'pending') return approval;
  }
  return undefined;
}

async function ask(client: Client, approval: Approval): Promise<void> {
  say(card(approval));
  const waiting = new AbortController();
  const settled = untilSettled(client, approval.id, waiting.signal);
  const choice = await prompt(approval, settled);
  waiting.abort();
  try {
    const outcome = choice ? await client.approvals.answer(approval.id, { choice }) : await settled;
    say(outcome ? approvalOutcome(outcome) : 'Skipped.');
    if (outcome && !choice) await setTimeout(pauseAfterOutcome);
  } catch (error) {
    note((error as Error).message);
  }
}

function readKeys(): void {
  process.stdin
    .setRawMode(true)
    .setEncoding('utf8')
    .on('data', (key: string) => {
      if (!['q', '\x03', '\x04'].includes(key)) return;
      say();
      process.exit();
    });
}

export function registerWatch(command: Command): void {
  command.option('--fleet <name>', 'of one fleet').action(async ({ fleet }: { fleet?: string }) => {
    const client = connect();
    const interactive = process.stdin.isTTY && !wantsJson(command);
    const { groups } = (await client.me()).key;
    // Nobody is prompted for what they may not answer.
    const list = async () =>
      (await allOf((after) => client.approvals.list({ status: 'pending', fleet, after }))).filter(
        ({ demands }) => !interactive || mayAnswer(demands, groups),
      );
    let pending = await list();
    if (!wantsJson(command)) await noteFreezes(client, fleet);
    if (interactive) readKeys();
    note(
      `Watching for approvals${interactive ? '; q quits' : '. Answer with "gatehouse approvals answer ID CHOICE"'}.`,
    );

    for (let seen = new Set<string>(); ;) {
      const next = pending.find(({ id }) => !seen.has(id));
      seen = new Set(pending.filter(({ id }) => id === next?.id || seen.has(id)).map(({ id }) => id));
      if (!next) await setTimeout(pollEvery);
      else if (interactive) await ask(client, next);
      else if (wantsJson(command)) sayJson(next);
      else say(`${card(next)}\nWith no answer, it is denied in ${secondsLeft(next)} s.`);
      pending = await list().catch((error: unknown) => {
        // A restart of the server should not end the watch, but a revoked key should.
        if (error instanceof GatehouseError && (error.status === 401 || error.status === 403)) throw error;
        return pending;
      });
    }
  });
}

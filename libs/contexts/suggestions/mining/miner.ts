/** Mines a history in two streaming passes: one to find candidates, and one to replay them against all of it. */
import { actionText } from '#contract';
import type { Outcome } from '#engine';
import { candidatesOf, type Candidate } from './candidates.js';
import { EntryCounter } from './entry-counter.js';
import { trialOf } from './entry.js';
import { Evidence, type Effect, type Mined } from './evidence.js';
import { memoized, replay, type Prompt } from './prompt.js';
import { EntryIndex } from './entry-index.js';

export type Prompts = AsyncIterable<Prompt> | Iterable<Prompt>;

/** Oldest first. It is read twice. */
export type History = (pass: 0 | 1) => Prompts;

const maxExampleLength = 300;

/** Copied, since a slice would keep the whole of a long command in memory. */
function exampleOf({ request }: Outcome): string {
  const text = actionText(request.action);
  return Buffer.from(text.length > maxExampleLength ? `${text.slice(0, maxExampleLength - 1)}…` : text).toString();
}

export async function mine(history: History, now: number): Promise<Mined[]> {
  const candidates = await findCandidates(history(0), now);
  return candidates.length > 0 ? measureCandidates(candidates, history(1)) : [];
}

async function findCandidates(prompts: Prompts, now: number): Promise<Candidate[]> {
  const counter = new EntryCounter(now);
  for await (const prompt of prompts) counter.add(prompt);
  return candidatesOf(counter.entries);
}

/** The candidates that these prompts bear out, with their evidence. */
export async function measureCandidates(candidates: readonly Candidate[], prompts: Prompts): Promise<Mined[]> {
  const cases = candidates.map((candidate) => ({
    ...candidate,
    trial: trialOf(candidate),
    evidence: new Evidence(candidate),
  }));
  const index = new EntryIndex(cases);

  const effectsOf = memoized((prompt): { evidence: Evidence; effect: Effect }[] => {
    const current = replay(prompt);
    if (current.verdict !== 'ask') return [];
    return index.for(current, prompt.fleet).flatMap(({ trial, evidence }) => {
      const { outcome, cleared } = trial(prompt);
      if (cleared.length === 0) return [];
      const dangers = outcome.open.map(({ finding }) => finding).filter(({ destructive }) => destructive);
      const effect = {
        text: exampleOf(outcome),
        rules: cleared.map(({ rule }) => rule),
        allows: outcome.verdict === 'allow',
        dangers: dangers.map(({ rule }) => rule),
      };
      return { evidence, effect };
    });
  });

  for await (const prompt of prompts) {
    for (const { evidence, effect } of effectsOf(prompt)) evidence.add(prompt, effect);
  }
  return cases.flatMap(({ evidence }) => evidence.result() ?? []);
}

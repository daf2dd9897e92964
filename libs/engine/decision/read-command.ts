/** What the built-in rules and the guards find in a command, before any rule of the policy's own. */
import type { Action, CommandAction } from '#contract';
import { analyse, type Analysis } from '../command/analyse.js';
import type { Effect } from '../command/effect.js';
import type { Invocation } from '../command/invocation.js';
import { approvalAnswers } from '../command/programs/agents.js';
import type { Guarded } from '../guards/actions.js';
import { guardEffects, type Guards } from '../guards/index.js';
import { commandsIn } from '../guards/tool-commands.js';
import type { Hit } from '../rule.js';
import { isSameRun } from './circumstances.js';

export interface ReadCommand extends Guarded {
  readonly command: string;
  readonly analysis: Analysis;
  /** The invocations that count. */
  readonly judged: readonly Invocation[];
}

/** The action if it is a command, or the commands that it hands to a tool. */
export function readCommands(guards: Guards, action: Action): ReadCommand[] {
  if (action.kind === 'command') return [readCommand(guards, action)];
  return (action.kind === 'tool' ? commandsIn(action) : []).map(({ action: command, isSql, isTyped }) => {
    const read = readCommand(guards, command, isTyped);
    if (!isSql) return read;
    // No shell sees a database tool's statement, so what a shell would make of it does not count.
    const judged = read.judged.filter(({ program }) => program === 'sql');
    return { ...read, judged, hits: read.hits.filter(({ invocation }) => !invocation || judged.includes(invocation)) };
  });
}

const readCommand = (guards: Guards, action: CommandAction, isTyped?: boolean): ReadCommand =>
  readAnalysis(guards, action.command, analyse(action, isTyped));

export function readAnalysis(guards: Guards, command: string, analysis: Analysis): ReadCommand {
  const { invocations: judged, effects } = analysis;
  const { hits: touched, resources } = guardEffects(guards, effects);
  const hits = [...analysis.hits, ...withStagedSecrets(touched, effects), ...approvalAnswers(effects)];
  return { command, analysis, judged, resources, hits };
}

/** A secret that is read may be in the archive or the copy that the same command then sends. */
function withStagedSecrets(hits: readonly Hit[], effects: readonly Effect[]): readonly Hit[] {
  if (hits.length === 0 || !effects.some(({ kind }) => kind === 'send')) return hits;
  return hits.map((hit) => (hit.rule.category === 'credentials' ? { ...hit, outward: true } : hit));
}

/** The body of a loop or a trap is read more than once, and one command can touch a path twice. */
export function withoutRepeats(hits: readonly Hit[]): readonly Hit[] {
  if (hits.length < 2) return hits;
  const seen = new Map<string, Hit>();
  return hits.filter((hit) => {
    const key = `${hit.rule.id} ${hit.source} ${hit.line} ${hit.ownWork} ${hit.reason}`;
    const earlier = seen.get(key);
    seen.set(key, hit);
    return !(
      earlier?.text === hit.text &&
      earlier.cause?.length === hit.cause?.length &&
      isSameRun(earlier.invocation, hit.invocation)
    );
  });
}

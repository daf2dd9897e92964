/** Everything that the built-in rules, the guards and the policy's own rules and defaults find in an action. */
import type { EvaluationRequest } from '#contract';
import type { Effect } from '../command/effect.js';
import type { Invocation } from '../command/invocation.js';
import type { Facts } from '../facts.js';
import { guardAction } from '../guards/index.js';
import type { Hit } from '../rule.js';
import { defaultHits } from '../rules/defaults.js';
import { Situation } from '../rules/situation.js';
import { stopHits } from '../rules/stop-hits.js';
import { Subjects } from '../rules/subjects.js';
import { isIsolated, staysInside } from './backend.js';
import { isMonitored, layerMonitoring } from './enforcement.js';
import type { Policy } from './policy.js';
import { readCommands, withoutRepeats, type ReadCommand } from './read-command.js';

export interface Found {
  readonly hits: readonly Hit[];
  /** The hits whose effect stays inside an isolated backend. */
  readonly contained: ReadonlySet<Hit>;
  readonly invocations: readonly Invocation[];
  readonly effects: readonly Effect[];
  /** Made on demand: under a policy with no rules of its own, nothing needs them. */
  subjects(): Subjects;
}

const NONE: ReadonlySet<Hit> = new Set();

/** Most actions hold one command, whose lists need no copying. */
const gather = <T>(commands: readonly ReadCommand[], of: (command: ReadCommand) => readonly T[]): readonly T[] =>
  commands.length === 1 && commands[0] ? of(commands[0]) : commands.flatMap(of);

export function find(policy: Policy, request: EvaluationRequest, facts: Facts): Found {
  const { spec, guards, stopRules, defaults } = policy;
  const own = guardAction(guards, request.action, facts);
  const commands = readCommands(guards, request.action);
  const builtin = [...own.hits, ...gather(commands, ({ hits }) => withoutRepeats(hits))];
  const isContained = isIsolated(spec, request) ? (hit: Hit) => staysInside(spec, hit) : undefined;

  let divided: Subjects | undefined;
  const situation = () => new Situation(request, facts, commands);
  const subjects = () => (divided ??= new Subjects(situation(), own, commands, policy.namesFiles));
  const stopped = stopRules.rules.length > 0 ? stopHits(stopRules, subjects()) : [];
  const unlisted = defaults.flatMap((each) => {
    // A finding stands in for a default only if it holds wherever the default does.
    const holds = (hit: Hit) =>
      !isContained?.(hit) && (layerMonitoring(spec, each.source) !== undefined || !isMonitored(spec, hit));
    return defaultHits(each, subjects(), commands, () => askedAbout(commands, stopped, holds));
  });
  return {
    hits: [...builtin, ...withoutRepeats([...stopped, ...unlisted])],
    contained: isContained ? new Set(builtin.filter(isContained)) : NONE,
    invocations: gather(commands, ({ analysis }) => analysis.invocations),
    effects: gather(commands, ({ analysis }) => analysis.effects),
    subjects,
  };
}

/** A hit on a path says nothing about the program that touches it, so it does not count as naming that program. */
function askedAbout(commands: readonly ReadCommand[], stopped: readonly Hit[], holds: (hit: Hit) => boolean) {
  const named = [...gather(commands, ({ analysis }) => analysis.hits), ...stopped];
  return new Set(named.filter((hit) => !hit.resource && holds(hit)).map(({ invocation }) => invocation));
}

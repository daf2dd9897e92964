/** Everything that the built-in rules, the guards and the tenant's own patterns find in an action. */
import type { CommandAction, DecisionRequest } from '#contract';
import { analyse } from '../command/analyse.js';
import type { Effect } from '../command/effect.js';
import type { Invocation } from '../command/invocation.js';
import { approvalAnswers } from '../command/programs/agents.js';
import { guardAction, guardEffects } from '../guards/index.js';
import { judgeNamedPaths } from '../guards/paths/named-paths.js';
import { commandsIn } from '../guards/tool-commands.js';
import type { Facts } from '../facts.js';
import type { Hit, Rule } from '../rule.js';
import { isIsolated, staysInside } from './backend.js';
import { isPlain, isSameRun, lineage } from './circumstances.js';
import { Candidate, type CommandPattern } from './command-pattern.js';
import type { Compiled, Policy } from './policy.js';
import { isTransparent, unvouched } from './read-only.js';
import { stepRules } from './rules.js';

export interface Found {
  readonly hits: readonly Hit[];
  /** The hits whose effect stays inside an isolated backend. */
  readonly contained: ReadonlySet<Hit>;
  readonly invocations: readonly Invocation[];
  readonly effects: readonly Effect[];
}

type Containment = (hits: readonly Hit[]) => ReadonlySet<Hit>;

const NONE: ReadonlySet<Hit> = new Set();

export function find(policy: Policy, request: DecisionRequest, facts: Facts): Found {
  const { action } = request;
  const containedOf: Containment = (hits) =>
    isIsolated(policy.spec, request) ? new Set(hits.filter((hit) => staysInside(policy.spec, hit))) : NONE;
  if (action.kind === 'command') return findInCommand(policy, action, containedOf);

  const hits = guardAction(policy.guards, action, facts);
  const carried = action.kind === 'tool' ? commandsIn(action) : [];
  if (carried.length === 0) return { hits, contained: containedOf(hits), invocations: [], effects: [] };

  const parts = carried.map(({ action: command, isSql, isTyped }) => {
    const found = findInCommand(policy, command, containedOf, isTyped);
    // No shell sees a database tool's statement, so what a shell would make of it does not count.
    const inside = found.hits.filter(({ invocation }) => !isSql || !invocation || invocation.program === 'sql');
    return { ...found, hits: inside };
  });
  return {
    hits: [...hits, ...parts.flatMap((part) => part.hits)],
    contained: new Set(parts.flatMap((part) => [...part.contained])),
    invocations: parts.flatMap((part) => part.invocations),
    effects: parts.flatMap((part) => part.effects),
  };
}

function findInCommand(policy: Policy, action: CommandAction, containedOf: Containment, isTyped?: boolean): Found {
  const { spec, guards } = policy;
  const analysis = analyse(action, isTyped);
  const { invocations, effects } = analysis;
  const listed = patternHits(policy, action, invocations);
  const touched = [...guardEffects(guards, effects), ...judgeNamedPaths(guards.paths, invocations, effects)];
  const hits = [...analysis.hits, ...withStagedSecrets(touched, effects), ...approvalAnswers(effects), ...listed];
  const contained = containedOf(hits);
  if (spec.approvals.default.value === 'ask') {
    // A hit on a path says nothing about the program that touches it, so it does not count as naming that program.
    const named = new Set(
      [...analysis.hits, ...listed].filter((hit) => !contained.has(hit)).map((hit) => hit.invocation),
    );
    for (const invocation of unvouched(analysis)) {
      if (!named.has(invocation) || !isPlain(invocation))
        hits.push(defaultHit(invocation, spec.approvals.default.source));
    }
  }
  return { hits: withoutRepeats(hits), contained, invocations, effects };
}

/** A secret that is read may be in the archive or the copy that the same command then sends. */
function withStagedSecrets(hits: readonly Hit[], effects: readonly Effect[]): readonly Hit[] {
  if (hits.length === 0 || !effects.some(({ kind }) => kind === 'send')) return hits;
  return hits.map((hit) => (hit.rule.category === 'credentials' ? { ...hit, outward: true } : hit));
}

/** The body of a loop or a trap is read more than once, and one command can touch a path twice. */
function withoutRepeats(hits: readonly Hit[]): readonly Hit[] {
  if (hits.length < 2) return hits;
  const seen = new Map<string, Hit>();
  return hits.filter((hit) => {
    const key = `${hit.rule.id} ${hit.source} ${hit.line} ${hit.reason}`;
    const earlier = seen.get(key);
    seen.set(key, hit);
    return !(
      earlier?.text === hit.text &&
      earlier.cause?.length === hit.cause?.length &&
      isSameRun(earlier.invocation, hit.invocation)
    );
  });
}

function defaultHit(invocation: Invocation, source: string): Hit {
  const { name, text, line } = invocation;
  const what = name.text === '' ? 'Writes a file' : `Runs ${name.text}, which could change something here`;
  const reason = `${what}; the policy asks about every command that it does not know to be harmless.`;
  return { rule: stepRules.default, reason, text, line, source, invocation, pattern: name.text };
}

function patternHits({ deny, ask }: Policy, { command }: CommandAction, invocations: readonly Invocation[]): Hit[] {
  if (deny.length + ask.length === 0) return [];
  const candidates = invocations.map((invocation) => new Candidate(invocation));
  const whole = command.trim();

  const hitsOf = (rule: Rule, { value: pattern, source, compiled }: Compiled<CommandPattern>): Hit[] => {
    const matching = candidates.filter((candidate) => compiled.matches(candidate)).map(({ invocation }) => invocation);
    const verb = rule.verdict === 'deny' ? 'forbids' : 'wants a person to approve';
    const hit = { rule, source, pattern, reason: `The policy ${verb} commands that match "${pattern}".` };
    if (matching.length === 0) return [{ ...hit, text: command }];
    const wrappers = new Set(matching.flatMap((invocation) => lineage(invocation).slice(1).filter(isTransparent)));
    return matching
      .filter((invocation) => !wrappers.has(invocation))
      .map((invocation) => ({ ...hit, text: invocation.text, line: invocation.line, invocation }));
  };
  const applies = ({ compiled }: Compiled<CommandPattern>) =>
    compiled.matchesText(whole) || candidates.some((candidate) => compiled.matches(candidate));
  return [
    ...deny.filter(applies).flatMap((entry) => hitsOf(stepRules.deny, entry)),
    ...ask.filter(applies).flatMap((entry) => hitsOf(stepRules.ask, entry)),
  ];
}

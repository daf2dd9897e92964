/** Step 2: everything that the built-in rules, the guards and the tenant's own patterns find in an action. */
import type { CommandAction, DecisionRequest } from '#contract';
import { analyse } from '../command/analyse.js';
import type { Effect } from '../command/effect.js';
import type { Invocation } from '../command/invocation.js';
import { approvalAnswers } from '../command/tools/gates.js';
import { guardAction, guardEffects } from '../guards/index.js';
import type { Facts } from '../outcome.js';
import type { Hit, Rule } from '../rule.js';
import { isIsolated, staysInside } from './backend.js';
import { isPlain, isSameRun, lineage } from './circumstances.js';
import { spellingsOf, type CommandPattern, type Spellings } from './command-pattern.js';
import type { Compiled, Policy } from './policy.js';
import { isTransparent, unvouched } from './read-only.js';
import { chainRules } from './rules.js';

export interface Found {
  readonly hits: readonly Hit[];
  /** The hits whose effect stays inside an isolated backend. */
  readonly contained: ReadonlySet<Hit>;
  readonly invocations: readonly Invocation[];
  readonly effects: readonly Effect[];
}

const NONE: ReadonlySet<Hit> = new Set();

export function find(policy: Policy, request: DecisionRequest, facts: Facts): Found {
  const { action } = request;
  const { spec, guards } = policy;
  const containedOf = (hits: readonly Hit[]) =>
    isIsolated(spec, request) ? new Set(hits.filter((hit) => staysInside(spec, hit))) : NONE;

  if (action.kind !== 'command') {
    const hits = guardAction(guards, action, facts);
    return { hits, contained: containedOf(hits), invocations: [], effects: [] };
  }

  const analysis = analyse(action);
  const { invocations, effects } = analysis;
  const listed = patternHits(policy, action, invocations);
  const hits = [...analysis.hits, ...guardEffects(guards, effects), ...approvalAnswers(effects), ...listed];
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
  return { rule: chainRules.default, reason, text, line, source, invocation, pattern: name.text };
}

function patternHits({ deny, ask }: Policy, { command }: CommandAction, invocations: readonly Invocation[]): Hit[] {
  if (deny.length + ask.length === 0) return [];
  const spelled = invocations.map((invocation): [Invocation, Spellings] => [invocation, spellingsOf(invocation)]);

  const hitsOf = (rule: Rule, { value: pattern, source, compiled }: Compiled<CommandPattern>): Hit[] => {
    const matching = spelled.filter(([, spellings]) => compiled.matches(spellings)).map(([invocation]) => invocation);
    if (matching.length === 0 && !compiled.matchesText(command.trim())) return [];
    const verb = rule.verdict === 'deny' ? 'forbids' : 'wants a person to approve';
    const hit = { rule, source, pattern, reason: `The policy ${verb} commands that match "${pattern}".` };
    if (matching.length === 0) return [{ ...hit, text: command }];
    const wrappers = new Set(matching.flatMap((invocation) => lineage(invocation).slice(1).filter(isTransparent)));
    return matching
      .filter((invocation) => !wrappers.has(invocation))
      .map((invocation) => ({ ...hit, text: invocation.text, line: invocation.line, invocation }));
  };
  return [
    ...deny.flatMap((entry) => hitsOf(chainRules.deny, entry)),
    ...ask.flatMap((entry) => hitsOf(chainRules.ask, entry)),
  ];
}

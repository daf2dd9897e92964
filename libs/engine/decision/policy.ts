/** A policy made ready to run: its patterns are compiled once, and shared by every evaluation. */
import { prepareGuards, type Guards } from '../guards/index.js';
import { pathMatcher } from '../guards/paths/path-glob.js';
import { compileRegex } from '../guards/regex.js';
import type { DefaultSpec, PolicySpec, Sourced } from '../policy-spec.js';
import type { AllowRule } from '../rules/allow-rule.js';
import { allowRulesOf, ruleOfEntry, stopRulesOf } from '../rules/compile.js';
import { RuleIndex } from '../rules/rule-index.js';
import type { StopRule } from '../rules/stop-rule.js';
import { runToEnd } from '../steps.js';

export interface Policy {
  readonly spec: PolicySpec;
  readonly guards: Guards;
  readonly stopRules: RuleIndex<StopRule>;
  /** The first rule that clears a finding is credited with it. */
  readonly allowRules: readonly RuleIndex<AllowRule>[];
  readonly defaults: readonly DefaultSpec[];
  /** A verdict may depend on the time. */
  readonly readsClock: boolean;
  /** A rule's condition reads `session`. */
  readonly readsSession: boolean;
  /** A verdict may depend on a path that no built-in rule protects. */
  readonly namesFiles: boolean;
}

function* collected<T>(items: Iterable<T>): Generator<void, T[]> {
  const all: T[] = [];
  for (const item of items) yield void all.push(item);
  return all;
}

function* guardPatterns({ guards: { redaction, scanning } }: PolicySpec): Generator<object> {
  for (const { pattern } of [...redaction.patterns, ...scanning.rules]) yield compileRegex(pattern);
  for (const glob of scanning.rules.flatMap((rule) => rule.paths)) yield pathMatcher(glob);
}

function defaultsOf({ defaults, approvals: { default: command } }: PolicySpec): readonly DefaultSpec[] {
  return defaults ?? (command.value === 'ask' ? [{ kind: 'command', verdict: 'ask', source: command.source }] : []);
}

/** `preparePolicy` a pattern at a time, so that a server can answer others in between. */
export function* preparationSteps(spec: PolicySpec): Generator<void, Policy> {
  // Held until the guards hold them, or they could be collected and compiled again all at once.
  const held = yield* collected(guardPatterns(spec));
  const guards = prepareGuards(spec.guards);
  held.length = 0;
  const [stops, allows] = [yield* collected(stopRulesOf(spec)), yield* collected(allowRulesOf(spec))];
  const [rules, defaults] = [[...stops, ...allows], defaultsOf(spec)];
  return {
    spec,
    guards,
    stopRules: yield* RuleIndex.of(stops),
    allowRules: allows.length > 0 ? [yield* RuleIndex.of(allows)] : [],
    defaults,
    readsClock: rules.some(({ scope }) => scope.readsClock),
    readsSession: rules.some(({ scope }) => scope.readsSession),
    namesFiles: rules.some(({ match }) => match.namesFiles) || defaults.some(({ kind }) => kind === 'file_write'),
  };
}

export const preparePolicy = (spec: PolicySpec): Policy => runToEnd(preparationSteps(spec));

/** Allowlist entries, ready to be tried after a policy's own, or in their place. */
export const prepareEntries = (entries: readonly Sourced<string>[]): RuleIndex<AllowRule> =>
  runToEnd(RuleIndex.of(entries.map(ruleOfEntry)));

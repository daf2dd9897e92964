/** The ways in which a finding that asks is let through without a person. Each gives back the hits that it cleared. */
import type { Clearance, DecisionRequest } from '#contract';
import type { Invocation } from '../command/invocation.js';
import { isSameFinding, type Facts } from '../facts.js';
import type { Hit } from '../rule.js';
import type { AllowRule, AllowSpec } from '../rules/allow-rule.js';
import type { Subject } from '../rules/subject.js';
import { ruleId } from '../rules/wordings.js';
import { lineage } from './circumstances.js';
import type { Found } from './find.js';
import { MAX_FINDINGS, type FindingSet } from './finding-set.js';
import { isGrantable } from './grantable.js';
import type { Policy } from './policy.js';
import { alwaysAsks, defaultRules, isDefault, stepRules } from './rules.js';

export interface Case {
  readonly policy: Policy;
  readonly request: DecisionRequest;
  readonly facts: Facts;
  readonly found: Found;
  readonly findings: FindingSet;
  /** The hits that grants were tried on. Empty if the verdict came before that. */
  grantCandidates: readonly Hit[];
  /** Why an allow rule's condition failed where the rule would have cleared a finding, by the rule's id. */
  readonly failures: Map<string, string>;
}

/** Each hit is matched against the whole of its invocation; past this much text in all, only rules with no `command` are tried. */
const MAX_MATCHED_TEXT = 4 * 1024 * 1024;
const WORD_COST = 16;

const sizeOf = (invocation: Invocation): number =>
  lineage(invocation)
    .flatMap(({ args }) => args)
    .reduce((sum, { text }) => sum + WORD_COST + text.length, 0);

const isFleet = (source: string): boolean => source.startsWith('fleet:');

const isClearable = ({ rule }: Hit): boolean => !alwaysAsks(rule) && !rule.needsPerson;

/** For a mode, `yolo` and `unattended_mode`. The organisation's own rules are a floor, which no fleet lowers. */
const mayBypass = (source: string, hit: Hit): boolean =>
  hit.rule.verdict === 'ask' && isClearable(hit) && (!isFleet(source) || hit.source !== 'org' || isDefault(hit.rule));

function mayAllow({ source, entry, delegated }: AllowSpec, hit: Hit): boolean {
  const { rule, source: owner = 'builtin' } = hit;
  if (!isClearable(hit) || (rule.verdict === 'deny' && !isDefault(rule))) return false;
  if (!isFleet(source) || hit.delegated) return true;
  if (entry !== undefined) return owner !== 'org' || (rule.id === defaultRules.command.id && rule.verdict === 'ask');
  if (delegated) return owner === source || owner === 'builtin' || isDefault(rule);
  // The finding of an entry in `approvals.ask` may stand in for the organisation's default.
  return owner === source && rule !== stepRules.ask;
}

export function bypassesOf({ policy, request }: Case): { by: 'mode' | 'yolo'; source: string }[] {
  const { mode, allowYolo } = policy.spec.approvals;
  return [
    ...(mode.value === 'off' ? [{ by: 'mode', source: mode.source } as const] : []),
    ...(request.yolo && allowYolo.value ? [{ by: 'yolo', source: allowYolo.source } as const] : []),
  ];
}

export function clearByBypass(current: Case): Hit[] {
  const bypasses = bypassesOf(current);
  return current.findings.clear((hit) => bypasses.find(({ source }) => mayBypass(source, hit)));
}

/** Gives the allow rule that clears a hit, of which the allowlist's entries are a kind. */
export function allowRuleFinder(policy: Policy, failures?: Case['failures']) {
  let budget = MAX_MATCHED_TEXT;
  const clears = (rule: AllowRule, hit: Hit, subject: Subject): boolean => {
    if ((budget < 0 && rule.commands) || !mayAllow(rule.spec, hit) || !rule.covers(hit, subject)) return false;
    const holds = rule.scope.holds(subject);
    if (typeof holds === 'object') failures?.set(rule.spec.id ?? '', holds.failure);
    return holds === true;
  };
  return (hit: Hit, subject: Subject | undefined): AllowSpec | undefined => {
    if (!subject) return undefined;
    if (hit.invocation && budget >= 0) budget -= sizeOf(hit.invocation);
    const candidates = policy.allowRules.flatMap((index) => index.lookUp([subject]));
    return candidates.find(({ rule }) => clears(rule, hit, subject))?.rule.spec;
  };
}

/** Offers the open hits, or `only` some of them, to the allow rules. */
export function clearByAllowRules({ policy, found, findings, failures }: Case, only?: (hit: Hit) => boolean): Hit[] {
  if (policy.allowRules.length === 0) return [];
  const allowRuleFor = allowRuleFinder(policy, failures);
  return findings.clear((hit): Clearance | undefined => {
    const { id = '', entry, source } = (only?.(hit) !== false && allowRuleFor(hit, found.subjectOf(hit))) || {};
    if (source === undefined) return undefined;
    return {
      by: 'allowlist',
      source,
      ...(entry === undefined ? { rule: ruleId(id) } : { pattern: findings.mask(entry) }),
    };
  });
}

export function clearByGrants(current: Case): Hit[] {
  const { facts, found, findings } = current;
  // Each subject can be as long as the command, and nobody was ever shown more findings than this to grant.
  if (findings.open.length > MAX_FINDINGS) return [];
  const candidates = (current.grantCandidates = findings.open.filter(isGrantable));
  return findings.clear((hit): Clearance | undefined => {
    if (!facts.grants || !candidates.includes(hit)) return undefined;
    const at = found.hits.indexOf(hit);
    const grant = facts.grants.find(
      ({ finding, position = at }) => position === at && isSameFinding(finding, findings.finding(hit)),
    );
    return grant && { by: 'grant', source: 'grant', grant_id: grant.id };
  });
}

export function clearUnattended({ policy, facts, findings }: Case): Hit[] {
  const { value, source } = policy.spec.approvals.unattendedMode;
  if (value !== 'approve' || !facts.key?.unattended) return [];
  return findings.clear((hit) => (mayBypass(source, hit) ? { by: 'unattended', source } : undefined));
}

/** The ways in which a finding that asks is let through without a person. Each gives back the hits that it cleared. */
import type { Clearance, DecisionRequest } from '#contract';
import type { Invocation } from '../command/invocation.js';
import { isSameFinding, type Facts } from '../facts.js';
import type { Hit } from '../rule.js';
import { lineage } from './circumstances.js';
import type { Found } from './find.js';
import { MAX_FINDINGS, type FindingSet } from './finding-set.js';
import { isGrantable } from './grantable.js';
import type { Policy } from './policy.js';
import { alwaysAsks, stepRules } from './rules.js';

export interface Case {
  readonly policy: Policy;
  readonly request: DecisionRequest;
  readonly facts: Facts;
  readonly found: Found;
  readonly findings: FindingSet;
  /** The hits that grants were tried on. Empty if the verdict came before that. */
  grantCandidates: readonly Hit[];
}

/** Each hit is matched against the whole of its invocation; past this much text in all, only `rule:ID` entries are tried. */
const MAX_MATCHED_TEXT = 4 * 1024 * 1024;
const WORD_COST = 16;

const sizeOf = (invocation: Invocation): number =>
  lineage(invocation)
    .flatMap(({ args }) => args)
    .reduce((sum, { text }) => sum + WORD_COST + text.length, 0);

/** The organisation's own ask rules are a floor, which no setting or entry of a fleet lowers. */
const mayClear = (source: string, hit: Hit): boolean =>
  hit.rule.verdict === 'ask' &&
  !alwaysAsks(hit.rule) &&
  (!source.startsWith('fleet:') || hit.source !== 'org' || hit.rule === stepRules.default);

export function bypassesOf({ policy, request }: Case): { by: 'mode' | 'yolo'; source: string }[] {
  const { mode, allowYolo } = policy.spec.approvals;
  return [
    ...(mode.value === 'off' ? [{ by: 'mode', source: mode.source } as const] : []),
    ...(request.yolo && allowYolo.value ? [{ by: 'yolo', source: allowYolo.source } as const] : []),
  ];
}

export function clearByBypass(current: Case): Hit[] {
  const bypasses = bypassesOf(current);
  return current.findings.clear((hit) => bypasses.find(({ source }) => mayClear(source, hit)));
}

export function clearByAllowlist({ policy, findings }: Case): Hit[] {
  if (policy.allowlist.length === 0) return [];
  let budget = MAX_MATCHED_TEXT;
  return findings.clear((hit): Clearance | undefined => {
    if (hit.invocation && budget >= 0) budget -= sizeOf(hit.invocation);
    const entry = policy.allowlist.find(({ source, compiled }) => {
      return (budget >= 0 || compiled.ruleId) && mayClear(source, hit) && compiled.clears(hit);
    });
    return entry && { by: 'allowlist', source: entry.source, pattern: findings.mask(entry.value) };
  });
}

export function clearByGrants(current: Case): Hit[] {
  const { facts, findings } = current;
  // Each subject can be as long as the command, and nobody was ever shown more findings than this to grant.
  if (findings.open.length > MAX_FINDINGS) return [];
  const candidates = (current.grantCandidates = findings.open.filter(isGrantable));
  return findings.clear((hit): Clearance | undefined => {
    const at = candidates.indexOf(hit);
    if (at < 0) return undefined;
    const grant = facts.grants?.find(
      ({ finding, position = at }) => position === at && isSameFinding(finding, findings.finding(hit)),
    );
    return grant && { by: 'grant', source: 'grant', grant_id: grant.id };
  });
}

export function clearUnattended({ policy, facts, findings }: Case): Hit[] {
  const { value, source } = policy.spec.approvals.unattendedMode;
  if (value !== 'approve' || !facts.key?.unattended) return [];
  return findings.clear((hit) => (mayClear(source, hit) ? { by: 'unattended', source } : undefined));
}

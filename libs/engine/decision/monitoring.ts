/** What is monitored changes no verdict. The steps run with it and without it, and the difference is what would have happened. */
import type { Clearance, Verdict } from '#contract';
import type { Hit } from '../rule.js';
import type { Case } from './clearing.js';
import { isMonitored } from './enforcement.js';
import { runSteps, type Run, type StepResult } from './steps.js';

export const strictness: Record<Verdict, number> = { allow: 0, ask: 1, deny: 2 };

export interface MonitoredRun extends Run {
  /** The case whose findings are shown. */
  readonly shown: Case;
  /** The result with everything enforced, where that is stricter. */
  readonly would?: StepResult;
}

/** `newCase` gives the same case afresh, with nothing cleared. */
export function runMonitored(newCase: () => Case): MonitoredRun {
  const strict = newCase();
  const { policy, request, found } = strict;
  const ifEnforced = runSteps(strict);
  const enforced = { result: ifEnforced.result, steps: ifEnforced.steps, shown: strict };
  if (!found.hits.some((hit) => isMonitored(policy.spec, hit))) return enforced;
  const monitored = new Set(found.hits.filter((hit) => isMonitored(policy.spec, hit)));

  // What would have been let through anyway keeps what cleared it.
  const open = new Map<Hit, Clearance>(
    strict.findings.open.flatMap((hit) => (monitored.has(hit) ? [[hit, { by: 'monitor' }]] : [])),
  );
  if (open.size === 0) return enforced;
  const shown = newCase();
  shown.findings.clear((hit) => (monitored.has(hit) ? (open.get(hit) ?? strict.findings.clearanceOf(hit)) : undefined));
  const { result, steps } = runSteps(shown);
  shown.grantCandidates = [...new Set([...shown.grantCandidates, ...strict.grantCandidates])];

  const isStricter = (verdict: Verdict) => strictness[verdict] > strictness[result.verdict];
  for (const [{ rule }, clearance] of open) {
    const verdict = request.unattended ? 'deny' : rule.verdict;
    if (isStricter(verdict)) clearance.would = verdict;
  }
  const would = isStricter(ifEnforced.result.verdict) ? ifEnforced.result : undefined;
  const detail = would
    ? `If enforced, ${would.hit?.rule.id} would ${would.verdict}: ${would.reason}`
    : 'What is monitored would change nothing.';
  return { result, steps: steps.toSpliced(1, 0, { step: 'monitor', outcome: 'continue', detail }), shown, would };
}

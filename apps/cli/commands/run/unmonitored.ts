/** Whoever runs the command may be the agent, which is not told what a policy only monitors. */
import type { Permit } from '#client';
import type { Finding } from '#contract';

const enforced = (findings: readonly Finding[]) => findings.filter(({ cleared }) => cleared?.by !== 'monitor');

export function withoutMonitoring({ decision, approval }: Partial<Permit>): Partial<Permit> {
  if (!decision?.findings) return { decision, approval };
  const findings = enforced(decision.findings);
  // With no rule to name, the reason of such an allow speaks of monitoring.
  const isTelling = decision.verdict === 'allow' && !decision.rule && findings.length < decision.findings.length;
  return {
    decision: { ...decision, findings, would: undefined, ...(isTelling && { reason: 'No rule stands against it.' }) },
    approval: approval && { ...approval, findings: enforced(approval.findings) },
  };
}

/** Whether an action ran, and what was wrong with that. */
import { CircleCheck, CircleSlash, CircleX, CloudOff, TriangleAlert } from 'lucide-react';
import type { DecisionEntry, DiscrepancyKind, Execution } from '#client';
import { discrepancyTexts, executionText } from '#contract';
import { capitalised } from '../design/format.js';
import { Badge } from '../design/surfaces.js';

export const executionIcons = { ran: CircleCheck, failed: CircleX, skipped: CircleSlash };

export function DiscrepancyBadge({ kind }: { kind: DiscrepancyKind }) {
  return (
    <Badge tone="deny" icon={TriangleAlert}>
      {discrepancyTexts[kind].name}
    </Badge>
  );
}

function ExecutionBadge({ execution }: { execution: Omit<Execution, 'at'> }) {
  return <Badge icon={executionIcons[execution.status]}>{capitalised(executionText(execution))}</Badge>;
}

export function OfflineBadge() {
  return <Badge icon={CloudOff}>Offline</Badge>;
}

/** A discrepancy that rests on a report already says that it ran. */
export function ExecutionBadges({ execution, discrepancies }: Pick<DecisionEntry, 'execution' | 'discrepancies'>) {
  const saysItRan = discrepancies.some((kind) => kind !== 'offline_differs');
  return (
    <>
      {discrepancies.map((kind) => (
        <DiscrepancyBadge key={kind} kind={kind} />
      ))}
      {execution && !saysItRan && <ExecutionBadge execution={execution} />}
    </>
  );
}

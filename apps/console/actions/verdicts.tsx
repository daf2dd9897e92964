/** Verdicts, outcomes and findings. Each has a word and a shape as well as a colour. */
import { Ban, Check, Clock, Hand, SquareTerminal, TimerOff, Undo2 } from 'lucide-react';
import type { Clearance, Evaluation, Finding, Review, Verdict } from '#client';
import { capitalised } from '../design/format.js';
import { Badge, Notice } from '../design/surfaces.js';
import { Code, Text } from './text.js';

export const verdictIcons = { allow: Check, ask: Hand, deny: Ban };

export function VerdictBadge({ verdict }: { verdict: Verdict }) {
  return (
    <Badge tone={verdict} icon={verdictIcons[verdict]}>
      {capitalised(verdict)}
    </Badge>
  );
}

export const statuses = {
  pending: { tone: 'ask', icon: Clock, name: 'Waiting' },
  approved: { tone: 'allow', icon: Check, name: 'Approved' },
  denied: { tone: 'deny', icon: Ban, name: 'Denied' },
  expired: { tone: 'neutral', icon: TimerOff, name: 'Expired' },
  withdrawn: { tone: 'neutral', icon: Undo2, name: 'Withdrawn' },
  handed_to_host: { tone: 'neutral', icon: SquareTerminal, name: 'Asked at the terminal' },
} as const;

export function StatusBadge({ status }: { status: keyof typeof statuses }) {
  const { tone, icon, name } = statuses[status];
  return (
    <Badge tone={tone} icon={icon}>
      {name}
    </Badge>
  );
}

export function sourceName(source: string): string {
  if (source === 'builtin') return 'built in';
  return source === 'org' ? 'organisation' : source.replace(/^fleet:/, 'fleet ');
}

const clearances: Record<Clearance['by'], string> = {
  backend: 'Contained by the backend',
  mode: 'Approvals are off',
  yolo: 'Cleared by yolo',
  allowlist: 'On the allowlist',
  grant: 'Covered by a grant',
  unattended: 'Approved unattended',
  monitor: 'Only monitored',
};

function FindingItem({ finding }: { finding: Finding }) {
  const { rule, category, text, reason, verdict, destructive, source, pattern, line, cleared } = finding;
  return (
    <li className="finding" data-tone={cleared ? 'neutral' : verdict}>
      <p>
        <Text>{reason}</Text>
      </p>
      {text && <Code>{text}</Code>}
      <div className="row faint">
        {cleared ? (
          <Badge tone="allow" icon={Check}>
            {clearances[cleared.by]}
          </Badge>
        ) : (
          <Badge tone={verdict}>{category}</Badge>
        )}
        {destructive && !cleared && <Badge tone="deny">destructive</Badge>}
        <span>
          <Text>
            {[
              rule,
              pattern && `“${pattern}”`,
              sourceName(source),
              line && line > 1 && `line ${line}`,
              cleared?.pattern && `cleared by “${cleared.pattern}”`,
            ]
              .filter(Boolean)
              .join(' · ')}
          </Text>
        </span>
      </div>
    </li>
  );
}

export function Findings({ findings }: { findings: readonly Finding[] }) {
  const openFirst = findings.toSorted((one, other) => Number(Boolean(one.cleared)) - Number(Boolean(other.cleared)));
  return (
    <ul className="findings">
      {openFirst.map((finding, index) => (
        <FindingItem key={index} finding={finding} />
      ))}
    </ul>
  );
}

export function ModelReview({ review: { model, risk, assessment } }: { review: Review }) {
  return (
    <Notice tone="neutral">
      <strong>
        The model <Text>{model}</Text> rates the risk {risk}.
      </strong>{' '}
      <Text>{assessment}</Text>
    </Notice>
  );
}

export function VerdictBanner({
  verdict,
  reason,
  rule,
  policy_revision,
}: Pick<Evaluation, 'verdict' | 'reason' | 'rule' | 'policy_revision'>) {
  const Icon = verdictIcons[verdict];
  const grounds = [
    rule?.id,
    rule && sourceName(rule.source),
    policy_revision > 0 ? `policy revision ${policy_revision}` : 'default policy',
  ];
  return (
    <div className="verdict-banner" data-tone={verdict}>
      <Icon />
      <div>
        <h2>{capitalised(verdict)}</h2>
        <p>
          <Text>{reason}</Text>
        </p>
        <p className="faint">
          <Text>{grounds.filter(Boolean).join(' · ')}</Text>
        </p>
      </div>
    </div>
  );
}

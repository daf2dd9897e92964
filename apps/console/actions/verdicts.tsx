/** Verdicts, outcomes and findings. Each has a word and a shape as well as a colour. */
import './actions.css';
import { Ban, Check, Clock, Eye, Hand, SquareTerminal, TimerOff, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Clearance, Evaluation, Finding, Review, RuleRef, Verdict, Would } from '#client';
import { findingPlace } from '#contract';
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

/** What a monitored rule would have answered: "would deny". */
export function WouldBadge({ would: { verdict } }: { would: Pick<Would, 'verdict'> }) {
  return (
    <span className="badge would-badge" data-tone={verdict}>
      would {verdict}
    </span>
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
  own_work: "The agent's own work",
};

/** A link to where a rule is written, for a page that knows. */
export type LinkToRule = (rule: Omit<RuleRef, 'category'>) => ReactNode;

interface Linking {
  linkTo?: LinkToRule;
}

function RuleName({ rule, linkTo }: Linking & { rule: Omit<RuleRef, 'category'> }) {
  return (
    <>
      <Text>{rule.pattern ? `${rule.id} · “${rule.pattern}”` : rule.id}</Text> ·{' '}
      {linkTo?.(rule) ?? <Text>{sourceName(rule.source)}</Text>}
    </>
  );
}

/** A policy's own findings share one category, which would tell a reader nothing. */
export function riskName({ rule, category }: Pick<Finding, 'rule' | 'category'>): string {
  if (rule.startsWith('rule.')) return 'policy rule';
  return rule.startsWith('policy.default') ? 'policy default' : category;
}

function FindingBadge({ finding }: { finding: Finding }) {
  const { verdict, cleared } = finding;
  if (!cleared) return <Badge tone={verdict}>{riskName(finding)}</Badge>;
  if (cleared.by === 'monitor')
    return (
      <>
        <Badge icon={Eye}>{clearances.monitor}</Badge>
        {cleared.would && <WouldBadge would={{ verdict: cleared.would }} />}
      </>
    );
  return (
    <Badge tone="allow" icon={Check}>
      {cleared.rule ? 'Allowed by a rule' : clearances[cleared.by]}
    </Badge>
  );
}

function FindingItem({ finding, linkTo }: Linking & { finding: Finding }) {
  const { rule: id, text, reason, verdict, destructive, source, pattern, line, own_work, cleared } = finding;
  const place = findingPlace(finding);
  return (
    <li className="finding" data-tone={cleared ? 'neutral' : verdict} data-monitored={cleared?.by === 'monitor'}>
      <p>
        <Text>{place ? reason.replace(`${place}: `, '') : reason}</Text>
      </p>
      {place && (
        <p className="faint">
          In <Code>{place}</Code>
        </p>
      )}
      {text && <Code>{text}</Code>}
      <div className="row faint">
        <FindingBadge finding={finding} />
        {destructive && !cleared && <Badge tone="deny">destructive</Badge>}
        {own_work && !cleared && <Badge>own work under ruleset 2</Badge>}
        <span>
          <RuleName rule={{ id, source, pattern }} linkTo={linkTo} />
          {!place && line !== undefined && line > 1 && ` · line ${line}`}
          {cleared?.pattern && <Text>{` · cleared by “${cleared.pattern}”`}</Text>}
        </span>
      </div>
      {cleared?.rule && (
        <p className="faint">
          Cleared by <RuleName rule={{ id: cleared.rule, source: cleared.source ?? source }} linkTo={linkTo} />
        </p>
      )}
    </li>
  );
}

/** What stands comes first, then what would stand if it were enforced. */
const rankOf = ({ cleared }: Finding) => (!cleared ? 0 : cleared.by === 'monitor' ? 1 : 2);

export function Findings({ findings, linkTo }: Linking & { findings: readonly Finding[] }) {
  return (
    <ul className="findings">
      {findings
        .toSorted((one, other) => rankOf(one) - rankOf(other))
        .map((finding, index) => (
          <FindingItem key={index} finding={finding} linkTo={linkTo} />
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
  advice,
  would,
  policy_revision,
  linkTo,
}: Linking & Pick<Evaluation, 'verdict' | 'reason' | 'rule' | 'advice' | 'would' | 'policy_revision'>) {
  const Icon = verdictIcons[verdict];
  return (
    <div className="verdict-banner" data-tone={verdict}>
      <Icon />
      <div>
        <h2>{capitalised(verdict)}</h2>
        <p>
          <Text>{reason}</Text>
        </p>
        {advice && (
          <p>
            <strong>Advice:</strong> <Text>{advice}</Text>
          </p>
        )}
        <p className="faint">
          {rule && (
            <>
              <Text>{rule.id}</Text> · {linkTo?.(rule) ?? <Text>{sourceName(rule.source)}</Text>} ·{' '}
            </>
          )}
          {policy_revision > 0 ? `policy revision ${policy_revision}` : 'default policy'}
        </p>
        {would && (
          <p className="would">
            If enforced, it <WouldBadge would={would} /> by <RuleName rule={would.rule} linkTo={linkTo} />
          </p>
        )}
      </div>
    </div>
  );
}

/** One of a policy's `rules`, as a person reads it. */
import { Eye } from 'lucide-react';
import { Fragment } from 'react';
import type { PolicyRule } from '#client';
import { termsText } from '#contract';
import { Code, Text } from '../actions/text.js';
import { VerdictBadge } from '../actions/verdicts.js';
import { capitalised, moment } from '../design/format.js';
import { Badge, Facts } from '../design/surfaces.js';
import { useNow } from '../design/time.js';

const anyOf = (values: readonly string[]) =>
  values.map((value, index) => (
    <Fragment key={index}>
      {index > 0 && <span className="faint"> or </span>}
      <span className="quoted">
        <Code>{value}</Code>
      </span>
    </Fragment>
  ));

export function RuleDetails({
  rule: { id, verdict, match, when, message, mode, from, until, approval },
}: {
  rule: PolicyRule;
}) {
  const now = useNow(10_000);
  const keys = Object.entries(match).map(([key, values]) => [capitalised(key), anyOf(values)]);
  return (
    <div className="rule-details">
      <p className="row">
        <VerdictBadge verdict={verdict} />
        <strong>
          <Text>{id}</Text>
        </strong>
        {mode === 'monitor' && <Badge icon={Eye}>Monitored</Badge>}
        {until && Date.parse(until) <= now && <Badge tone="ask">Ended</Badge>}
        {from && Date.parse(from) > now && <Badge tone="accent">Not started</Badge>}
      </p>
      <Facts
        facts={{
          ...(keys.length > 0 ? Object.fromEntries(keys) : { Matches: 'Any action' }),
          When: when && <Code>{when.trim()}</Code>,
          From: from && moment(from),
          Until: until && moment(until),
          Needs: approval && <Text>{termsText(approval)}</Text>,
          Message: message && <Text>{message}</Text>,
        }}
      />
    </div>
  );
}

/** The columns of a list of decisions. */
import type { MouseEvent } from 'react';
import { Link } from 'react-router';
import type { DecisionEntry } from '#client';
import { ActionLine } from '../actions/action.js';
import { Text } from '../actions/text.js';
import { StatusBadge, VerdictBadge, WouldBadge } from '../actions/verdicts.js';
import type { Column } from '../design/table.js';
import { ExactTime } from '../design/time.js';

function Name({ children }: { children: string }) {
  return (
    <span className="short-name">
      <Text>{children}</Text>
    </span>
  );
}

const opensElsewhere = ({ ctrlKey, metaKey, shiftKey, altKey }: MouseEvent) => ctrlKey || metaKey || shiftKey || altKey;

export const columnsOf = (search: string, open: (pathname: string) => void): Column<DecisionEntry>[] => [
  { name: 'Verdict', kind: 'plain', cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  {
    name: 'Action',
    kind: 'main',
    cell: ({ id, action }) => (
      <Link
        className="row-link"
        to={{ pathname: `/decisions/${id}`, search }}
        onClick={(event) => {
          if (opensElsewhere(event)) return;
          event.preventDefault();
          open(`/decisions/${id}`);
        }}
      >
        <span className="unseen">{action.kind}: </span>
        <ActionLine action={action} />
      </Link>
    ),
  },
  {
    name: 'Rule and outcome',
    kind: 'plain',
    cell: ({ rule, would, verdict, outcome }) =>
      (rule || would || verdict === 'ask') && (
        <span className="two-lines">
          <Name>{(rule ?? would?.rule)?.id ?? ''}</Name>
          {would && !rule && <WouldBadge would={would} />}
          {outcome !== 'allowed' && outcome !== 'blocked' && <StatusBadge status={outcome} />}
          {would && rule && (
            <span className="row">
              <WouldBadge would={would} />
              <Name>{would.rule.id}</Name>
            </span>
          )}
        </span>
      ),
  },
  {
    name: 'Agent and fleet',
    kind: 'plain',
    cell: ({ agent, key_name, fleet }) => (
      <span className="two-lines">
        <Name>{agent === key_name ? agent : `${key_name} as ${agent}`}</Name>
        <span className="faint">
          <Name>{fleet}</Name>
        </span>
      </span>
    ),
  },
  { name: 'When', kind: 'plain', cell: ({ at }) => <ExactTime time={at} /> },
];

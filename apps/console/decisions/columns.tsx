/** The columns of a list of decisions. */
import type { MouseEvent } from 'react';
import { Link } from 'react-router';
import type { DecisionEntry } from '#client';
import { ActionLine } from '../actions/action.js';
import { ExecutionBadges, OfflineBadge } from '../actions/executions.js';
import { Text } from '../actions/text.js';
import { StatusBadge, VerdictBadge, WouldBadge } from '../actions/verdicts.js';
import type { Column } from '../design/table.js';
import { ExactTime } from '../design/time.js';
import { SessionLink } from '../sessions/session-link.js';

export function ShortName({ children }: { children: string }) {
  return (
    <span className="short-name">
      <Text>{children}</Text>
    </span>
  );
}

export const agentColumn: Column<Pick<DecisionEntry, 'agent' | 'key_name' | 'fleet'>> = {
  name: 'Agent and fleet',
  kind: 'plain',
  cell: ({ agent, key_name, fleet }) => (
    <span className="two-lines">
      <ShortName>{agent === key_name ? agent : `${key_name} as ${agent}`}</ShortName>
      <span className="faint">
        <ShortName>{fleet}</ShortName>
      </span>
    </span>
  ),
};

export const sessionColumn: Column<Pick<DecisionEntry, 'session' | 'session_digest'>> = {
  name: 'Session',
  kind: 'actions',
  cell: (row) => (
    <SessionLink className="beside-row-link" of={row}>
      Session
    </SessionLink>
  ),
};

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
    cell: ({ rule, would, verdict, outcome, offline, execution, discrepancies }) =>
      (rule || would || verdict === 'ask' || offline || execution) && (
        <span className="two-lines">
          <ShortName>{(rule ?? would?.rule)?.id ?? ''}</ShortName>
          {would && !rule && <WouldBadge would={would} />}
          {outcome !== 'allowed' && outcome !== 'blocked' && <StatusBadge status={outcome} />}
          {would && rule && (
            <span className="row">
              <WouldBadge would={would} />
              <ShortName>{would.rule.id}</ShortName>
            </span>
          )}
          {offline && <OfflineBadge />}
          <ExecutionBadges execution={execution} discrepancies={discrepancies} />
        </span>
      ),
  },
  agentColumn,
  { name: 'When', kind: 'plain', cell: ({ at }) => <ExactTime time={at} /> },
  sessionColumn,
];

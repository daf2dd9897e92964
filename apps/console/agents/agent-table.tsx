/** Agents, with who owns each and when it last asked. */
import type { ReactNode } from 'react';
import type { InventoryEntry } from '#client';
import { LabelList } from '../access/labels.js';
import { Text } from '../actions/text.js';
import { count } from '../design/format.js';
import { Badge } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';

const columns: Column<InventoryEntry>[] = [
  {
    name: 'Name',
    kind: 'main',
    cell: ({ name, kind, live_keys, reported_name, labels }) => (
      <div>
        <strong>
          <Text>{name}</Text>
        </strong>{' '}
        {kind === 'workload' && <Badge tone="accent">Workload, {count(live_keys, 'live key')}</Badge>}
        {reported_name && reported_name !== name && (
          <p className="faint">
            Calls itself <Text>{reported_name}</Text>
          </p>
        )}
        <LabelList labels={labels} />
      </div>
    ),
  },
  { name: 'Owner', cell: ({ owner }) => (owner ? <Text>{owner}</Text> : 'Nobody') },
  { name: 'Fleet', cell: ({ fleet }) => fleet },
  {
    name: 'Host',
    cell: ({ host, version }) => <Text>{[host, version].filter(Boolean).join(' · ') || 'Unknown'}</Text>,
  },
  { name: 'Issued', cell: ({ created_at }) => <When time={created_at} /> },
  {
    name: 'Last request',
    cell: ({ last_seen, silent }) => (
      <>
        {last_seen ? <When time={last_seen} /> : 'None'} {silent && <Badge tone="ask">Silent</Badge>}
      </>
    ),
  },
];

interface AgentTableProps {
  label: string;
  agents: readonly InventoryEntry[];
  empty: ReactNode;
  action?: (agent: InventoryEntry) => ReactNode;
}

export function AgentTable({ label, agents, empty, action }: AgentTableProps) {
  const all: Column<InventoryEntry>[] = action
    ? [...columns, { name: 'Actions', kind: 'actions', cell: action }]
    : columns;
  return <Table label={label} rows={agents} columns={all} keyOf={({ id }) => id} empty={empty} />;
}

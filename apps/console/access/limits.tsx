/** The limits that the operator has set for the organisation, and how much of each is used. */
import { useQuery } from '@tanstack/react-query';
import { limitRows, type LimitRow } from '#contract';
import { Loaded } from '../design/states.js';
import { Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { useSession } from '../sign-in/session.js';

const columns: Column<LimitRow>[] = [
  { name: 'What', kind: 'main', cell: ({ name }) => name },
  { name: 'Limit', cell: ({ limit }) => limit?.toLocaleString() ?? 'None' },
  { name: 'In use', cell: ({ used }) => used?.toLocaleString() },
];

export function Limits() {
  const { api } = useSession();
  const limits = useQuery({ queryKey: ['limits'], queryFn: api.limits });
  return (
    <Card flush title="Limits" about="The operator of this server sets them. A rate holds on each of its replicas.">
      <Loaded query={limits}>
        {(found) => <Table label="Limits" rows={limitRows(found)} columns={columns} keyOf={({ name }) => name} />}
      </Loaded>
    </Card>
  );
}

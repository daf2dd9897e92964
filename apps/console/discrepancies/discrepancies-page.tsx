/** What ran otherwise than it was allowed to. */
import { ShieldCheck } from 'lucide-react';
import type { Discrepancy, DiscrepancyKind } from '#client';
import { discrepancyTexts } from '#contract';
import { FleetField } from '../access/fleet-field.js';
import { DiscrepancyBadge } from '../actions/executions.js';
import { agentColumn, sessionColumn } from '../decisions/columns.js';
import { TypedFilter } from '../decisions/typed-filter.js';
import { SelectField } from '../design/fields.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Card, Page } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { ExactTime } from '../design/time.js';
import { spanOptions, startOfSpan } from '../overview/spans.js';
import { usePages } from '../requests/use-pages.js';
import { oneOf, useQueryParams } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';
import { WhatRan } from './what-ran.js';

const kinds = {
  '': 'Any kind',
  ...Object.fromEntries(Object.entries(discrepancyTexts).map(([kind, { name }]) => [kind, name])),
} as Record<DiscrepancyKind | '', string>;

const columns: Column<Discrepancy>[] = [
  { name: 'Kind', kind: 'plain', cell: ({ kind }) => <DiscrepancyBadge kind={kind} /> },
  { name: 'What ran', kind: 'main', cell: (discrepancy) => <WhatRan discrepancy={discrepancy} /> },
  agentColumn,
  { name: 'When', kind: 'plain', cell: ({ at }) => <ExactTime time={at} /> },
  sessionColumn,
];

export function DiscrepanciesPage() {
  const { api } = useSession();
  const [filters, change] = useQueryParams({ kind: '', fleet: '', key: '', session: '', span: '' });
  const bound = (name: keyof typeof filters) => ({
    value: filters[name],
    onChange: (value: string) => change({ [name]: value }),
  });
  const found = usePages(
    ['decisions', 'discrepancies', filters],
    (after) =>
      api.discrepancies.list({
        kind: oneOf(kinds, filters.kind, '') || undefined,
        fleet: filters.fleet || undefined,
        key: filters.key.trim() || undefined,
        session: filters.session || undefined,
        from: startOfSpan(filters.span),
        after,
        limit: 50,
      }),
    10_000,
  );
  const empty = (
    <Empty icon={ShieldCheck} title="No discrepancy matches">
      One is found only where an agent reports what ran. “gatehouse doctor” says whether a hook does.
    </Empty>
  );
  return (
    <Page title="Discrepancies" about="What ran although it was denied, unanswered, changed, or never asked about.">
      <div className="fields filter-row" role="search">
        <SelectField<string> label="Kind" bare options={kinds} {...bound('kind')} />
        <FleetField history bare none="All fleets" {...bound('fleet')} />
        <TypedFilter label="Key" bare placeholder="Key's name" {...bound('key')} />
        <TypedFilter label="Session" bare placeholder="Session" {...bound('session')} />
        <SelectField<string> label="Span" bare options={{ '': 'Any time', ...spanOptions }} {...bound('span')} />
      </div>
      <Card flush>
        <Loaded query={found}>
          {(rows) => <Table label="Discrepancies" rows={rows} columns={columns} keyOf={({ id }) => id} empty={empty} />}
        </Loaded>
        <LoadMore query={found} />
      </Card>
    </Page>
  );
}

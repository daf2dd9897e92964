/** The sessions that were active last, and the route to the story of one. */
import { ListOrdered } from 'lucide-react';
import type { SessionEntry } from '#client';
import { FleetField } from '../access/fleet-field.js';
import { agentColumn, ShortName } from '../decisions/columns.js';
import { TypedFilter } from '../decisions/typed-filter.js';
import { count, number } from '../design/format.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Badge, Card, Page } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { ExactTime } from '../design/time.js';
import { usePages } from '../requests/use-pages.js';
import { useQueryParams } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';
import { SessionLink } from './session-link.js';
import { SessionStoryPage } from './session-story.js';

const columns: Column<SessionEntry>[] = [
  {
    name: 'Session',
    kind: 'main',
    cell: (session) => (
      <span className="two-lines">
        <SessionLink className="row-link" of={session} />
        <span className="faint">
          <ShortName>{session.context?.repository ?? session.context?.workspace ?? ''}</ShortName>
        </span>
      </span>
    ),
  },
  {
    name: 'Discrepancies',
    kind: 'plain',
    cell: ({ discrepancies }) =>
      discrepancies > 0 && <Badge tone="deny">{count(discrepancies, 'discrepancy', 'discrepancies')}</Badge>,
  },
  { name: 'Allowed', kind: 'number', cell: ({ verdicts, exact }) => `${number(verdicts.allow)}${exact ? '' : '+'}` },
  { name: 'Asked', kind: 'number', cell: ({ verdicts }) => number(verdicts.ask) },
  { name: 'Denied', kind: 'number', cell: ({ verdicts }) => number(verdicts.deny) },
  agentColumn,
  { name: 'Last call', kind: 'plain', cell: ({ last_at }) => <ExactTime time={last_at} /> },
];

function SessionList() {
  const { api } = useSession();
  const [{ fleet, key }, change] = useQueryParams({ fleet: '', key: '' });
  const query = { fleet: fleet || undefined, key: key.trim() || undefined };
  const sessions = usePages(
    ['decisions', 'sessions', query],
    (after) => api.sessions.list({ ...query, after, limit: 50 }),
    30_000,
  );
  const filters = (
    <>
      <FleetField history bare none="All fleets" value={fleet} onChange={(next) => change({ fleet: next })} />
      <TypedFilter label="Key" bare placeholder="Key's name" value={key} onChange={(next) => change({ key: next })} />
    </>
  );
  const empty = (
    <Empty icon={ListOrdered} title={sessions.hasNextPage ? 'No session so far' : 'No session matches'}>
      Hooks and the MCP proxy name their sessions. A script or a client gives one with its request.
    </Empty>
  );
  return (
    <Page title="Sessions" about="What each run of an agent did, from its first call to its last." actions={filters}>
      <Card flush>
        <Loaded query={sessions}>
          {(rows) => <Table label="Sessions" rows={rows} columns={columns} keyOf={({ seq }) => seq} empty={empty} />}
        </Loaded>
        <LoadMore query={sessions} />
      </Card>
    </Page>
  );
}

export function SessionsPage() {
  const [{ name }] = useQueryParams({ name: '' });
  return name ? <SessionStoryPage key={name} name={name} /> : <SessionList />;
}

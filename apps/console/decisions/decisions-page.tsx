/** The search over past decisions, and the route to the story of one. */
import './decisions.css';
import { SearchX } from 'lucide-react';
import { Link, useLocation, useParams } from 'react-router';
import type { DecisionEntry } from '#client';
import { ActionLine } from '../actions/action.js';
import { Text } from '../actions/text.js';
import { StatusBadge, VerdictBadge } from '../actions/verdicts.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Card, Page } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { FirstAgent } from '../first-agent/first-agent.js';
import { useAddress } from '../shell/address.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';
import { FilterBar, noFilters, queryOf } from './filters.js';
import { StoryPage } from './story-page.js';

export function DecisionsPage() {
  const id = useParams()['*'];
  if (id) return <StoryPage key={id} id={id} />;
  return (
    <Page title="Decisions" about="Every question that an agent asked, and the answer that it got.">
      <FirstAgent>
        <Search />
      </FirstAgent>
    </Page>
  );
}

function Search() {
  const { api } = useSession();
  const { search } = useLocation();
  const [filters, change] = useAddress(noFilters);
  const found = usePages(['decisions', 'search', filters], (after) =>
    api.decisions.search({ ...queryOf(filters), after, limit: 50 }),
  );

  const columns: Column<DecisionEntry>[] = [
    { name: 'Verdict', kind: 'plain', cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
    {
      name: 'Action',
      kind: 'main',
      cell: ({ id, action }) => (
        <Link className="row-link" to={{ pathname: `/decisions/${id}`, search }}>
          <span className="unseen">{action.kind}: </span>
          <ActionLine action={action} />
        </Link>
      ),
    },
    { name: 'Rule', kind: 'plain', cell: ({ rule }) => rule && <Text>{rule.id}</Text> },
    {
      name: 'Outcome',
      kind: 'plain',
      cell: ({ outcome }) => outcome !== 'allowed' && outcome !== 'blocked' && <StatusBadge status={outcome} />,
    },
    {
      name: 'Agent',
      kind: 'plain',
      cell: ({ agent, key_name }) => <Text>{agent === key_name ? agent : `${key_name} as ${agent}`}</Text>,
    },
    { name: 'Fleet', kind: 'plain', cell: ({ fleet }) => fleet },
    { name: 'When', kind: 'plain', cell: ({ at }) => <When time={at} /> },
  ];
  const empty = found.hasNextPage ? (
    <Empty icon={SearchX} title="No match so far">
      Only the newest part of the log has been searched. Show more to go further back.
    </Empty>
  ) : (
    <Empty icon={SearchX} title="No decision matches">
      Try fewer filters, or a longer span.
    </Empty>
  );
  return (
    <>
      <FilterBar
        filters={filters}
        change={change}
        searching={found.isFetching}
        onRefresh={() => void found.refetch()}
      />
      <Card flush>
        <Loaded query={found}>
          {(rows) => <Table label="Decisions" rows={rows} columns={columns} keyOf={({ id }) => id} empty={empty} />}
        </Loaded>
        <LoadMore query={found} />
      </Card>
    </>
  );
}

/** What `session` and `always` left standing. */
import { useQuery } from '@tanstack/react-query';
import { BadgeCheck } from 'lucide-react';
import { Link } from 'react-router';
import type { Grant } from '#client';
import { grantCoverage, overlapText } from '#contract';
import { PhraseText } from '../actions/phrase.js';
import { Text } from '../actions/text.js';
import { Confirm } from '../design/confirm.js';
import { number } from '../design/format.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Badge, Card, Notice } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';

export function Covered({ grant }: { grant: Grant }) {
  const { scope, rule, session } = grant;
  return (
    <div>
      <PhraseText phrase={grantCoverage(grant)} excerpt />
      <p className="faint">
        <Text>{[scope === 'exact' && rule, session && `session ${session}`].filter(Boolean).join(' · ')}</Text>
      </p>
    </div>
  );
}

const overlapsShown = 5;

function Overlaps({ id }: { id: string }) {
  const { api } = useSession();
  const overlaps = useQuery({
    queryKey: ['grants', 'overlaps', id],
    queryFn: () => api.grants.overlaps(id, { limit: overlapsShown }),
    gcTime: 0,
  });
  return (
    <Loaded query={overlaps}>
      {({ items, next }) => (
        <>
          <Notice tone={items.length > 0 ? 'ask' : 'neutral'}>{overlapText(items)}</Notice>
          {items.map((grant) => (
            <Covered key={grant.id} grant={grant} />
          ))}
          {next && <p className="faint">There are more than these.</p>}
        </>
      )}
    </Loaded>
  );
}

export function Grants() {
  const { api, may } = useSession();
  const grants = usePages(['grants'], (after) => api.grants.list({ after }), 10_000);
  async function revoke({ id }: Grant) {
    const { items } = await api.grants.overlaps(id, { limit: overlapsShown });
    await api.grants.revoke(id);
    return items;
  }
  const columns: Column<Grant>[] = [
    { name: 'Covers', kind: 'main', cell: (grant) => <Covered grant={grant} /> },
    {
      name: 'Kind',
      kind: 'plain',
      cell: ({ kind }) => (kind === 'always' ? <Badge tone="accent">Always</Badge> : <Badge>Session</Badge>),
    },
    { name: 'Fleet', cell: ({ fleet }) => fleet },
    {
      name: 'Given by',
      cell: ({ owner, approvers = [owner], owner_revoked_at, approval_id }) => (
        <>
          {may('approver') ? (
            <Link to={`/inbox/${approval_id}?view=history`}>
              <Text>{approvers.join(' and ')}</Text>
            </Link>
          ) : (
            <Text>{approvers.join(' and ')}</Text>
          )}{' '}
          {owner_revoked_at && <Badge tone="ask">Key revoked or access ended</Badge>}
        </>
      ),
    },
    { name: 'Uses', kind: 'number', cell: ({ uses }) => number(uses) },
    {
      name: 'Ends',
      cell: ({ kind, expires_at }) =>
        expires_at ? <When time={expires_at} /> : kind === 'always' ? 'Never' : 'With its session',
    },
    {
      name: 'Actions',
      kind: 'actions',
      cell: (grant) =>
        may('approver') && (
          <Confirm
            action="Revoke"
            subject="this grant"
            run={() => revoke(grant)}
            refreshes={['grants']}
            confirmation={(others) => `The grant is revoked. ${overlapText(others)}`}
          >
            <Covered grant={grant} />
            <Overlaps id={grant.id} />
          </Confirm>
        ),
    },
  ];
  const empty = (
    <Empty icon={BadgeCheck} title="No grant stands">
      Answering “This session” or “Always” in the inbox leaves one here.
    </Empty>
  );
  return (
    <Card flush title="Grants" about="These run without asking, because a person said so.">
      <Loaded query={grants}>
        {(rows) => <Table label="Grants" rows={rows} columns={columns} keyOf={({ id }) => id} empty={empty} />}
      </Loaded>
      <LoadMore query={grants} />
    </Card>
  );
}

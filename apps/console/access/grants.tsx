/** What `session` and `always` left standing. */
import { BadgeCheck } from 'lucide-react';
import { Link } from 'react-router';
import type { Grant } from '#client';
import { Code, Text } from '../actions/text.js';
import { Confirm } from '../design/confirm.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Badge, Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { number } from '../design/words.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';

export function Covered({ grant: { scope, rule, text, cwd, session } }: { grant: Grant }) {
  const terms = [scope === 'exact' && rule, scope === 'exact' && cwd && `in ${cwd}`, session && `session ${session}`];
  return (
    <div>
      {scope === 'rule' ? (
        <>
          Anything flagged by <Code>{rule}</Code>
          {/* A tenant's own rules share one id, so only this tells which of them is meant. */}
          {text !== null && (
            <>
              {' '}
              in the same way as <Code excerpt>{text}</Code>
            </>
          )}
        </>
      ) : text === null ? (
        'An action whose record was erased'
      ) : (
        <Code excerpt>{text}</Code>
      )}
      <p className="faint">
        <Text>{terms.filter(Boolean).join(' · ')}</Text>
      </p>
    </div>
  );
}

export function Grants() {
  const { api } = useSession();
  const grants = usePages(['grants'], (after) => api.grants.list({ after }), 10_000);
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
      cell: ({ owner, owner_revoked_at, approval_id }) => (
        <>
          <Link to={`/inbox/${approval_id}?view=history`}>
            <Text>{owner}</Text>
          </Link>{' '}
          {owner_revoked_at && <Badge tone="ask">Key revoked</Badge>}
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
      cell: (grant) => (
        <Confirm
          action="Revoke"
          subject="this grant"
          run={() => api.grants.revoke(grant.id)}
          refreshes={['grants']}
          confirmation="The grant is revoked."
        >
          <Covered grant={grant} />
          <p>From now on, this needs a person again.</p>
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

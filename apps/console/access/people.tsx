/** Who has signed in through the organisation's provider, and which groups give which roles. */
import { useQuery } from '@tanstack/react-query';
import { Users } from 'lucide-react';
import { useState } from 'react';
import type { Person, RoleMapping } from '#client';
import { hasAccess, roleText, visible } from '#contract';
import { Text } from '../actions/text.js';
import { Confirm } from '../design/confirm.js';
import { Checkbox } from '../design/fields.js';
import { capitalised, count, number } from '../design/format.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Badge, Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';

function EndAccess({ person: { id, name, sign_ins, agent_keys } }: { person: Person }) {
  const { api, key, separation_of_duties } = useSession();
  const [endsGrants, setEndsGrants] = useState(false);
  const isOwn = id === key.person_id;
  // Access goes first, so that they can give no more. One's own goes last, since nothing works after it.
  async function end() {
    if (!isOwn) await api.people.endAccess(id);
    if (endsGrants) await api.people.revokeGrants(id);
    if (isOwn) await api.people.endAccess(id);
  }
  return (
    <Confirm
      action="End access"
      subject={`for ${visible(name)}`}
      run={end}
      refreshes={['people', 'keys', 'grants', 'agents']}
      confirmation="Their access has ended."
    >
      <p>
        This ends {count(sign_ins.length, 'sign-in')} and {count(agent_keys, 'agent key')} at once.{' '}
        {separation_of_duties && "The grants that they gave end too, unless they hold an approver's key."} They can sign
        in again until the provider stops them. {isOwn && <strong>This is you.</strong>}
      </p>
      <Checkbox label="End all of this person's grants too" value={endsGrants} onChange={setEndsGrants} />
    </Confirm>
  );
}

const roleColumns: Column<RoleMapping>[] = [
  { name: 'Group', kind: 'main', cell: ({ group }) => <Text>{group}</Text> },
  { name: 'Role', kind: 'plain', cell: ({ role }) => <Badge>{capitalised(role)}</Badge> },
  { name: 'Fleet', cell: ({ fleet }) => fleet ?? 'All' },
];

export function People() {
  const { api, may } = useSession();
  const people = usePages(['people'], (after) => api.people.list({ after }), 10_000);
  const roles = useQuery({ queryKey: ['identity', 'roles'], queryFn: api.identity.roles });

  const columns: Column<Person>[] = [
    {
      name: 'Name',
      kind: 'main',
      cell: ({ name, subject, roles, groups }) => (
        <div>
          <strong>
            <Text>{name}</Text>
          </strong>
          <p className="faint">
            {capitalised(roles.map(roleText).join(', ') || 'no role')} · subject <Text>{subject}</Text>
          </p>
          {groups.length > 0 && (
            <p className="faint">
              In <Text>{groups.join(', ')}</Text>
            </p>
          )}
        </div>
      ),
    },
    { name: 'Last sign-in', cell: ({ signed_in_at }) => <When time={signed_in_at} /> },
    { name: 'Open sign-ins', kind: 'number', cell: ({ sign_ins }) => number(sign_ins.length) },
    { name: 'Agents', kind: 'number', cell: ({ agent_keys }) => number(agent_keys) },
    {
      name: 'Access',
      kind: 'plain',
      cell: (person) => (hasAccess(person) ? <Badge tone="allow">Active</Badge> : <Badge>Ended</Badge>),
    },
    // The keys of somebody whose access has only lapsed would work again at their next sign-in.
    {
      name: 'Actions',
      kind: 'actions',
      cell: (person) => may('admin') && (hasAccess(person) || person.agent_keys > 0) && <EndAccess person={person} />,
    },
  ];
  const empty = <Empty icon={Users} title="Nobody has signed in through a provider" />;
  return (
    <>
      <Card flush title="People" about="Their groups are as of their latest sign-in.">
        <Loaded query={people}>
          {(rows) => <Table label="People" rows={rows} columns={columns} keyOf={({ id }) => id} empty={empty} />}
        </Loaded>
        <LoadMore query={people} />
      </Card>
      {Boolean(roles.data?.items.length) && (
        <Card flush title="Roles" about="What each of the provider's groups gives.">
          <Table label="Roles" rows={roles.data?.items ?? []} columns={roleColumns} keyOf={(_, at) => at} />
        </Card>
      )}
    </>
  );
}

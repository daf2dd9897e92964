/** The keys of people and agents. */
import { useQuery } from '@tanstack/react-query';
import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { allOf, type Key } from '#client';
import { labelWords } from '#contract';
import { Text } from '../actions/text.js';
import { DialogButton } from '../design/dialog.js';
import { Checkbox, TextField } from '../design/fields.js';
import { capitalised } from '../design/format.js';
import { Empty, Loaded } from '../design/states.js';
import { Badge, Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { useSession } from '../sign-in/session.js';
import { backends } from './backends.js';
import { LabelList } from './labels.js';
import { NewKeyDialog } from './new-key-dialog.js';
import { RevokeKey } from './revoke-key.js';

const isLive = ({ revoked_at, expires_at }: Key) =>
  !revoked_at && !(expires_at && Date.parse(expires_at) <= Date.now());

/** A key that has ended and is still being used may be in the wrong hands, so it stays in sight for a week. */
const isStillTried = ({ refused_at }: Key) =>
  refused_at !== undefined && Date.parse(refused_at) > Date.now() - 7 * 86_400_000;

export function Keys() {
  const { api, key: own, may } = useSession();
  const [ended, setEnded] = useState(false);
  const [sought, setSought] = useState('');
  const keys = useQuery({ queryKey: ['keys'], queryFn: () => allOf((after) => api.keys.list({ after, limit: 1000 })) });
  const isShown = (key: Key) =>
    (ended || isLive(key) || isStillTried(key)) &&
    [key.name, key.role, key.fleet, key.owner, ...key.groups, ...labelWords(key.labels)]
      .join(' ')
      .toLowerCase()
      .includes(sought.trim().toLowerCase());

  const columns: Column<Key>[] = [
    {
      name: 'Name',
      kind: 'main',
      cell: ({ id, name, owner, labels, groups, refused_at }) => (
        <div>
          <strong>
            <Text>{name}</Text>
          </strong>{' '}
          {id === own.id && <Badge tone="accent">You</Badge>}
          {refused_at && (
            <Badge tone="deny">
              Refused <When time={refused_at} />
            </Badge>
          )}
          {owner && (
            <p className="faint">
              Owned by <Text>{owner}</Text>
            </p>
          )}
          {groups.length > 0 && (
            <p className="faint">
              In <Text>{groups.join(', ')}</Text>
            </p>
          )}
          <LabelList labels={labels} />
        </div>
      ),
    },
    { name: 'Role', kind: 'plain', cell: ({ role }) => <Badge>{capitalised(role)}</Badge> },
    { name: 'Fleet', cell: ({ fleet }) => fleet ?? 'All' },
    {
      name: 'Runs in',
      cell: ({ role, env_type, unattended }) =>
        role === 'agent' && `${backends[env_type]}${unattended ? ', unattended' : ''}`,
    },
    {
      name: 'Issued',
      cell: ({ created_at, issued_by }) => (
        <>
          <When time={created_at} />{' '}
          {issued_by && (
            <p className="faint">
              by <Text>{issued_by}</Text>
            </p>
          )}
        </>
      ),
    },
    { name: 'Expires', cell: ({ expires_at }) => (expires_at ? <When time={expires_at} /> : 'Never') },
    {
      name: 'Actions',
      kind: 'actions',
      cell: (key) =>
        isLive(key) ? (
          may('admin') && <RevokeKey revoked={key} />
        ) : (
          <Badge>{key.revoked_at ? 'Revoked' : 'Expired'}</Badge>
        ),
    },
  ];
  const actions = (
    <>
      <TextField
        label="Filter the keys"
        bare
        type="search"
        placeholder="Name, role, fleet or label"
        value={sought}
        onChange={setSought}
      />
      {may('admin') && (
        <DialogButton look="primary" icon={Plus} dialog={(close) => <NewKeyDialog onClose={close} />}>
          Issue a key
        </DialogButton>
      )}
    </>
  );
  return (
    <Card flush title="Keys" about="One for each person and each agent. The log records its name." actions={actions}>
      <Loaded query={keys}>
        {(all) => (
          <Table
            label="Keys"
            rows={all.filter(isShown)}
            columns={columns}
            keyOf={({ id }) => id}
            empty={<Empty icon={KeyRound} title="No key matches" />}
          />
        )}
      </Loaded>
      {keys.data?.some((key) => !isLive(key)) && (
        <div className="load-more">
          <Checkbox label="Show revoked and expired keys" value={ended} onChange={setEnded} />
        </div>
      )}
    </Card>
  );
}

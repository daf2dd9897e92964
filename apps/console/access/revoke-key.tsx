/** Revoking a key, with the offer to end the grants that its holder gave. */
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Key } from '#client';
import { visible } from '#contract';
import { Confirm } from '../design/confirm.js';
import { Checkbox } from '../design/fields.js';
import { Loaded } from '../design/states.js';
import { useSession } from '../sign-in/session.js';
import { Covered } from './grants.js';

const shown = 5;

function GivenGrants({ keyId, ends, onChange }: { keyId: string; ends: boolean; onChange: (ends: boolean) => void }) {
  const { api, separation_of_duties } = useSession();
  const given = useQuery({
    queryKey: ['grants', 'given', keyId],
    queryFn: () => api.grants.listGiven(keyId, { limit: shown }),
  });
  return (
    <Loaded query={given}>
      {({ items, next }) =>
        items.length > 0 && (
          <div className="stack tight">
            <p>
              This person gave {next ? 'these grants, and more' : 'these grants'}.{' '}
              {separation_of_duties
                ? 'They end with it, unless the person has other access.'
                : 'They outlive the key unless you end them.'}
            </p>
            {items.map((grant) => (
              <Covered key={grant.id} grant={grant} />
            ))}
            <Checkbox label="End all of this person's grants too" value={ends} onChange={onChange} />
          </div>
        )
      }
    </Loaded>
  );
}

export function RevokeKey({ revoked: { id, name, role } }: { revoked: Pick<Key, 'id' | 'name' | 'role'> }) {
  const { api, key: own } = useSession();
  const [endsGrants, setEndsGrants] = useState(false);
  const isOwn = id === own.id;
  // The key goes first, so that it can give no more. One's own goes last, since nothing works after it.
  async function revoke() {
    if (!isOwn) await api.keys.revoke(id);
    if (endsGrants) await api.grants.revokeGiven(id);
    if (isOwn) await api.keys.revoke(id);
  }
  return (
    <Confirm
      action="Revoke"
      subject={`the key of ${visible(name)}`}
      run={revoke}
      refreshes={['keys', 'grants', 'approvals', 'agents']}
      confirmation="The key is revoked."
    >
      <p>
        It stops working at once, and so does every sign-in made with it.{' '}
        {role === 'agent' && 'Its waiting requests are denied, and its session grants end.'}
        {isOwn && <strong>You are signed in with this key.</strong>}
      </p>
      {(role === 'approver' || role === 'admin') && (
        <GivenGrants keyId={id} ends={endsGrants} onChange={setEndsGrants} />
      )}
    </Confirm>
  );
}

/** The people who have paired, and so may talk to an agent in a chat. */
import { useQuery } from '@tanstack/react-query';
import { MessagesSquare, Plus } from 'lucide-react';
import { useState } from 'react';
import type { Pairing, SenderAccess } from '#client';
import { senderAccessText, visible } from '#contract';
import { Code, Text } from '../actions/text.js';
import { Confirm } from '../design/confirm.js';
import { FormDialog, DialogButton } from '../design/dialog.js';
import { Empty, Loaded, LoadMore } from '../design/states.js';
import { Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { useChange } from '../requests/use-change.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';
import { FleetField } from './fleet-field.js';
import { Lockouts } from './lockouts.js';
import { ShownOnce } from './shown-once.js';

export function Pairings() {
  const { api } = useSession();
  const pairings = usePages(['pairings'], (after) => api.pairings.list({ after }), 5000);
  const columns: Column<Pairing>[] = [
    { name: 'User', kind: 'main', cell: ({ user_id }) => <Code>{user_id}</Code> },
    { name: 'Platform', cell: ({ platform }) => <Text>{platform}</Text> },
    { name: 'Fleet', cell: ({ fleet }) => fleet ?? 'All' },
    { name: 'Paired', cell: ({ paired_at }) => <When time={paired_at} /> },
    {
      name: 'Actions',
      kind: 'actions',
      cell: (pairing) => <RevokePairing pairing={pairing} />,
    },
  ];
  const issue = (
    <DialogButton look="primary" icon={Plus} dialog={(close) => <CodeDialog onClose={close} />}>
      New pairing code
    </DialogButton>
  );
  const empty = (
    <Empty icon={MessagesSquare} title="Nobody is paired">
      Give a person a code. When they send it to an agent, they appear here.
    </Empty>
  );
  return (
    <>
      <Lockouts />
      <Card
        flush
        title="Pairing"
        about="Who may talk to an agent in a chat, beside the users that the policy lists."
        actions={issue}
      >
        <Loaded query={pairings}>
          {(rows) => <Table label="Pairings" rows={rows} columns={columns} keyOf={({ id }) => id} empty={empty} />}
        </Loaded>
        <LoadMore query={pairings} />
      </Card>
    </>
  );
}

function RevokePairing({ pairing: { id, platform, user_id } }: { pairing: Pairing }) {
  const { api } = useSession();
  const findRemaining = () => api.pairings.access(platform, user_id, { without: id });
  async function revoke() {
    const remaining = await findRemaining();
    await api.pairings.revoke(id);
    return remaining;
  }
  return (
    <Confirm
      action="Revoke"
      subject={`the pairing of ${visible(user_id)}`}
      run={revoke}
      refreshes={['pairings']}
      confirmation={(remaining) => `The pairing is revoked. ${senderAccessText(remaining)}`}
    >
      <RemainingAccess id={id} find={findRemaining} />
    </Confirm>
  );
}

function RemainingAccess({ id, find }: { id: string; find: () => Promise<SenderAccess> }) {
  const remaining = useQuery({ queryKey: ['pairings', 'without', id], queryFn: find, gcTime: 0 });
  return <Loaded query={remaining}>{(access) => <p>{senderAccessText(access)}</p>}</Loaded>;
}

function CodeDialog({ onClose }: { onClose: () => void }) {
  const { api } = useSession();
  const [fleet, setFleet] = useState('');
  const issue = useChange(() => api.pairings.issueCode({ fleet: fleet || undefined }), {
    what: 'Issuing a pairing code',
    ifUnseen: 'It came after you had left. Issue another.',
  });
  if (issue.data) {
    return (
      <ShownOnce what="pairing code" secret={issue.data.code} onClose={onClose}>
        It pairs the first person who sends it to an agent, and expires <When time={issue.data.expires_at} />.
      </ShownOnce>
    );
  }
  return (
    <FormDialog title="New pairing code" action="Issue" change={issue} onSubmit={issue.submit} onClose={onClose}>
      <FleetField label="May talk to the agents of" none="All fleets" value={fleet} onChange={setFleet} />
    </FormDialog>
  );
}

/** A developer's own agents, and a key for one more. */
import { useQuery } from '@tanstack/react-query';
import { Bot, Plus } from 'lucide-react';
import { useState } from 'react';
import type { InventoryEntry } from '#client';
import { visible } from '#contract';
import { ShownOnce } from '../access/shown-once.js';
import { Confirm } from '../design/confirm.js';
import { DialogButton, FormDialog } from '../design/dialog.js';
import { SelectField, TextField } from '../design/fields.js';
import { Empty, Loaded } from '../design/states.js';
import { Card } from '../design/surfaces.js';
import { ConnectCommand } from '../first-agent/connect-command.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { AgentTable } from './agent-table.js';

function OwnKeyDialog({ onClose }: { onClose: () => void }) {
  const { api, person } = useSession();
  const fleets = person?.agent_fleets ?? [];
  const [machine, setMachine] = useState('');
  const [fleet, setFleet] = useState(fleets[0] ?? '');
  const issue = useChange(() => api.agents.issueOwn({ machine, fleet }), {
    what: 'Getting the key',
    ifUnseen: 'It was issued after you had left, so nobody has seen it. Revoke it under Agents.',
    refreshes: ['agents', 'keys'],
  });
  if (issue.data)
    return (
      <ShownOnce
        what="key"
        secret={issue.data.key}
        onClose={onClose}
        usage={<ConnectCommand agentKey={issue.data.key} />}
      >
        It works for as long as you go on signing in. Give it to your agent as <code>GATEHOUSE_KEY</code>, or connect a
        coding agent with this command.
      </ShownOnce>
    );
  return (
    <FormDialog
      title="Get a key for your agent"
      action="Get the key"
      change={issue}
      onSubmit={issue.submit}
      onClose={onClose}
    >
      <TextField
        label="Machine"
        required
        maxLength={40}
        placeholder="laptop"
        value={machine}
        onChange={setMachine}
        hint="The key is named after you and this."
      />
      <SelectField<string>
        label="Fleet"
        options={Object.fromEntries(fleets.map((name) => [name, name]))}
        value={fleet}
        onChange={setFleet}
      />
    </FormDialog>
  );
}

export function OwnAgents() {
  const { api } = useSession();
  const agents = useQuery({
    queryKey: ['agents', 'own'],
    queryFn: () => api.agents.listOwn(),
    refetchInterval: 10_000,
  });

  const revoke = ({ id, name }: InventoryEntry) => (
    <Confirm
      action="Revoke"
      subject={`the key of ${visible(name)}`}
      run={() => api.agents.revokeOwn(id)}
      refreshes={['agents', 'keys']}
      confirmation="The key is revoked."
    >
      <p>It stops working at once. Its waiting requests are denied, and its session grants end.</p>
    </Confirm>
  );
  const add = (
    <DialogButton icon={Plus} dialog={(close) => <OwnKeyDialog onClose={close} />}>
      Get a key
    </DialogButton>
  );
  const empty = <Empty icon={Bot} title="You have no agent yet" />;
  return (
    <>
      <Card flush title="Your agents" actions={add}>
        <Loaded query={agents}>
          {({ items }) => <AgentTable label="Your agents" agents={items} empty={empty} action={revoke} />}
        </Loaded>
      </Card>
      <Card title="Connect a machine">
        <ConnectCommand />
      </Card>
    </>
  );
}

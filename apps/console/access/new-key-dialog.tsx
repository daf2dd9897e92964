/** Issues a key, and shows it once. */
import { useState } from 'react';
import type { EnvType, Role } from '#client';
import { FormDialog } from '../design/dialog.js';
import { Checkbox, SelectField, TextField } from '../design/fields.js';
import { listIn } from '../design/typed-lists.js';
import { ConnectCommand } from '../first-agent/connect-command.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { backends } from './backends.js';
import { FleetField } from './fleet-field.js';
import { GroupsField } from './groups-field.js';
import { LabelsField, labelsIn } from './labels.js';
import { ShownOnce } from './shown-once.js';

type IssuedRole = Exclude<Role, 'developer'>;

const roles: Record<IssuedRole, string> = {
  agent: 'Agent',
  approver: 'Approver',
  auditor: 'Auditor',
  author: 'Author',
  admin: 'Admin',
};

const powers: Record<IssuedRole, string> = {
  agent: 'Asks for decisions. It can never answer one or change anything.',
  approver: 'Answers approvals and revokes grants.',
  auditor: 'Reads and exports the log, and reads the policy.',
  author: 'Reads, tests and publishes the policy, and nothing else.',
  admin: 'Changes policy and access, and does whatever an approver, an auditor or an author may.',
};

const lifetimes = { 1: 'In 1 day', 30: 'In 30 days', 90: 'In 90 days', 365: 'In a year', never: 'Never' };

export function NewKeyDialog({ onClose }: { onClose: () => void }) {
  const { api } = useSession();
  const [name, setName] = useState('');
  const [role, setRole] = useState<IssuedRole>('agent');
  const [fleet, setFleet] = useState('');
  const [backend, setBackend] = useState<EnvType>('local');
  const [unattended, setUnattended] = useState(false);
  const [owner, setOwner] = useState('');
  const [labels, setLabels] = useState('');
  const [groups, setGroups] = useState('');
  const [days, setDays] = useState('never');
  // Fixed, so that a second attempt is the same request.
  const [opened] = useState(Date.now);
  const isAgent = role === 'agent';
  const approves = role === 'approver' || role === 'admin';
  const issue = useChange(
    async () =>
      api.keys.create({
        name,
        role,
        fleet: fleet || undefined,
        expires_at: days === 'never' ? undefined : new Date(opened + Number(days) * 86_400_000).toISOString(),
        groups: approves ? listIn(groups) : undefined,
        ...(isAgent && { env_type: backend, unattended, owner: owner.trim() || undefined, labels: labelsIn(labels) }),
      }),
    {
      what: `Issuing the key ${name}`,
      ifUnseen: 'It was issued after you had left, so nobody has seen it. Revoke it under Access.',
      refreshes: ['keys'],
    },
  );

  if (issue.data) {
    return (
      <ShownOnce
        what="key"
        secret={issue.data.key}
        onClose={onClose}
        usage={isAgent && <ConnectCommand agentKey={issue.data.key} />}
      >
        {isAgent ? (
          <>
            Give it to the agent as <code>GATEHOUSE_KEY</code>, or connect a coding agent with this command.
          </>
        ) : (
          'Its holder signs in to this console with it.'
        )}
      </ShownOnce>
    );
  }
  return (
    <FormDialog title="Issue a key" action="Issue" change={issue} onSubmit={issue.submit} onClose={onClose}>
      <TextField
        label="Name"
        required
        maxLength={128}
        value={name}
        onChange={setName}
        hint="The person or the agent. Keep the name when you rotate a key."
      />
      <SelectField label="Role" options={roles} value={role} onChange={setRole} hint={powers[role]} />
      <div className="fields">
        <FleetField
          none={isAgent ? undefined : 'All fleets'}
          value={fleet || (isAgent ? 'default' : '')}
          onChange={setFleet}
        />
        <SelectField<string> label="Expires" options={lifetimes} value={days} onChange={setDays} />
      </div>
      {approves && (
        <GroupsField
          value={groups}
          onChange={setGroups}
          hint="A rule's approval.by names them. They cannot be changed."
        />
      )}
      {isAgent && (
        <SelectField
          label="Runs in"
          options={backends}
          value={backend}
          onChange={setBackend}
          hint="An isolated backend asks less, so choose one only if the agent really runs in it."
        />
      )}
      {isAgent && (
        <>
          <Checkbox label="Unattended: nobody is there to answer" value={unattended} onChange={setUnattended} />
          <TextField
            label="Owner (optional)"
            maxLength={128}
            value={owner}
            onChange={setOwner}
            hint="Who answers for this agent. Rules read it as agent.owner."
          />
          <LabelsField
            value={labels}
            onChange={setLabels}
            hint="Rules read them as agent.labels. They cannot be changed, and the fleet's win over them."
          />
        </>
      )}
    </FormDialog>
  );
}

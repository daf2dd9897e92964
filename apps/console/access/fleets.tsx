/** The fleets, their labels, the freeze that stops one, and closing one for good. */
import { Archive, Plus, Snowflake, Tags } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { Fleet, Labels } from '#client';
import { freezeText, labelWords } from '#contract';
import { Confirm } from '../design/confirm.js';
import { FormDialog, DialogButton } from '../design/dialog.js';
import { TextField } from '../design/fields.js';
import { Loaded } from '../design/states.js';
import { Badge, Card } from '../design/surfaces.js';
import { Table, type Column } from '../design/table.js';
import { When } from '../design/time.js';
import { useChange } from '../requests/use-change.js';
import { useSession } from '../sign-in/session.js';
import { useFleets } from './fleet-field.js';
import { LabelList, LabelsField, labelsIn } from './labels.js';

/** A retry changes nothing, and is answered with the fleet as somebody else may have left it since. */
function requireFrozen(wanted: boolean) {
  return ({ name, frozen }: Fleet) => {
    if (frozen === wanted) return;
    throw new Error(`An earlier attempt worked, but ${name} has been ${frozen ? 'frozen' : 'unfrozen'} again since.`);
  };
}

export function Fleets() {
  const { api, key } = useSession();
  const fleets = useFleets();
  const columns: Column<Fleet>[] = [
    {
      name: 'Name',
      kind: 'main',
      cell: ({ name, labels, freeze }) => (
        <div>
          <strong>{name}</strong>
          <LabelList labels={labels} />
          {freeze && (
            <p className="faint">
              {freezeText(freeze)} <When time={freeze.frozen_at} />
            </p>
          )}
        </div>
      ),
    },
    {
      name: 'State',
      kind: 'plain',
      cell: ({ frozen, closed_at }) =>
        closed_at ? (
          <Badge tone="neutral" icon={Archive}>
            Closed
          </Badge>
        ) : frozen ? (
          <Badge tone="deny" icon={Snowflake}>
            Frozen
          </Badge>
        ) : (
          <Badge tone="allow">Active</Badge>
        ),
    },
    {
      name: 'Policy',
      kind: 'plain',
      cell: ({ name, closed_at }) => !closed_at && <Link to={`/policy/effective?fleet=${name}`}>Policy in force</Link>,
    },
    { name: 'Created', cell: ({ created_at }) => <When time={created_at} /> },
    {
      name: 'Actions',
      kind: 'actions',
      cell: ({ name, labels, freeze, closed_at }) =>
        closed_at ? (
          <Link to={`/decisions?fleet=${name}`}>Its decisions</Link>
        ) : (
          <div className="row">
            {!key.fleet && (
              <DialogButton
                icon={Tags}
                aria-label={`Labels of ${name}`}
                dialog={(close) => <LabelsDialog fleet={name} labels={labels} onClose={close} />}
              >
                Labels
              </DialogButton>
            )}
            {freeze ? (
              <Confirm
                action="Unfreeze"
                subject={name}
                run={() => api.fleets.unfreeze(name).then(requireFrozen(false))}
                refreshes={['fleets']}
                confirmation={`${name} is active again.`}
              >
                <p>{freezeText(freeze)}</p>
                <p>Its agents get their verdicts from the policy again.</p>
              </Confirm>
            ) : (
              <DialogButton
                icon={Snowflake}
                aria-label={`Freeze ${name}`}
                dialog={(close) => <FreezeDialog fleet={name} onClose={close} />}
              >
                Freeze
              </DialogButton>
            )}
            {!key.fleet && name !== 'default' && (
              <DialogButton
                icon={Archive}
                aria-label={`Close ${name}`}
                dialog={(close) => <CloseDialog fleet={name} onClose={close} />}
              >
                Close
              </DialogButton>
            )}
          </div>
        ),
    },
  ];
  const create = !key.fleet && (
    <DialogButton look="primary" icon={Plus} dialog={(close) => <NewFleetDialog onClose={close} />}>
      New fleet
    </DialogButton>
  );
  return (
    <Card flush title="Fleets" about="A fleet is a team's agents, with a layer of policy of its own." actions={create}>
      <Loaded query={fleets}>
        {(rows) => <Table label="Fleets" rows={rows} columns={columns} keyOf={({ name }) => name} />}
      </Loaded>
    </Card>
  );
}

function NewFleetDialog({ onClose }: { onClose: () => void }) {
  const { api } = useSession();
  const [name, setName] = useState('');
  const create = useChange(() => api.fleets.create(name.trim()), {
    what: 'Creating the fleet',
    refreshes: ['fleets'],
    confirmation: (fleet) => `${fleet.name} is created.`,
    onDone: onClose,
  });
  return (
    <FormDialog title="New fleet" action="Create" change={create} onSubmit={create.submit} onClose={onClose}>
      <TextField
        label="Name"
        required
        value={name}
        onChange={setName}
        hint="Letters, digits, dots, dashes and underscores. It cannot be changed."
      />
    </FormDialog>
  );
}

function LabelsDialog({ fleet, labels, onClose }: { fleet: string; labels: Labels; onClose: () => void }) {
  const { api } = useSession();
  const [text, setText] = useState(() => labelWords(labels).join('\n'));
  const save = useChange(async () => api.fleets.label(fleet, labelsIn(text)), {
    what: `Labelling ${fleet}`,
    refreshes: ['fleets'],
    confirmation: () => `The labels of ${fleet} are saved.`,
    onDone: onClose,
  });
  return (
    <FormDialog title={`Labels of ${fleet}`} action="Save" change={save} onSubmit={save.submit} onClose={onClose}>
      <LabelsField
        value={text}
        onChange={setText}
        hint="Rules read them as agent.labels, from the next decision on. They win over a key's labels."
      />
    </FormDialog>
  );
}

function FreezeDialog({ fleet, onClose }: { fleet: string; onClose: () => void }) {
  const { api } = useSession();
  const [reason, setReason] = useState('');
  const freeze = useChange(() => api.fleets.freeze(fleet, reason.trim() || undefined).then(requireFrozen(true)), {
    what: `Freezing ${fleet}`,
    refreshes: ['fleets', 'approvals'],
    confirmation: () => `${fleet} is frozen.`,
    onDone: onClose,
  });
  return (
    <FormDialog
      title={`Freeze ${fleet}?`}
      action="Freeze"
      destructive
      change={freeze}
      onSubmit={freeze.submit}
      onClose={onClose}
    >
      <p>Everything that its agents ask is denied until you unfreeze it, and so are its waiting approvals.</p>
      <TextField
        label="Reason (optional)"
        maxLength={1000}
        value={reason}
        onChange={setReason}
        hint="The fleet's approvers see it in their inbox."
      />
    </FormDialog>
  );
}

function CloseDialog({ fleet, onClose }: { fleet: string; onClose: () => void }) {
  const { api } = useSession();
  const [typed, setTyped] = useState('');
  async function closeIfNamed() {
    if (typed.trim() !== fleet) throw new Error(`That is not the fleet's name. Type ${fleet} to close it.`);
    await api.fleets.close(fleet);
  }
  const close = useChange(closeIfNamed, {
    what: `Closing ${fleet}`,
    refreshes: ['fleets', 'approvals', 'keys', 'grants', 'pairings', 'channels', 'identity', 'policy', 'limits'],
    confirmation: () => `${fleet} is closed.`,
    onDone: onClose,
  });
  return (
    <FormDialog
      title={`Close ${fleet}?`}
      action="Close the fleet"
      destructive
      change={close}
      onSubmit={close.submit}
      onClose={onClose}
    >
      <p>
        Its keys stop at once, and its waiting approvals are denied. Its grants, pairings, channels, workloads and roles
        end. Its history stays in the log.
      </p>
      <p>This cannot be undone, and the name cannot be used again. To stop it for a while, freeze it.</p>
      <TextField label="The fleet's name" required autoComplete="off" value={typed} onChange={setTyped} />
    </FormDialog>
  );
}

/** Chooses a fleet. Those who write policy pick from a list. Anybody else types a name, helped by the names that they may see. */
import { useQuery } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { SelectField, TextField } from '../design/fields.js';
import { useSession } from '../sign-in/session.js';

export function useFleets(isWanted = true) {
  const { api, may } = useSession();
  return useQuery({
    queryKey: ['fleets'],
    queryFn: api.fleets.listAll,
    select: ({ items }) => items,
    enabled: isWanted && may('admin'),
  });
}

/** Whoever may read the policy learns the fleets' names from its layers. */
function useFleetNames() {
  const { api, may } = useSession();
  const readsPolicy = may('author') || may('auditor');
  return useQuery({
    queryKey: ['fleets', 'names'],
    queryFn: async () => {
      const { items } = await (readsPolicy ? api.policy.layers() : api.approvals.list());
      return [...new Set(items.flatMap(({ fleet }) => fleet ?? []))];
    },
    staleTime: readsPolicy ? undefined : 60_000,
  });
}

interface FleetFieldProps {
  label?: string;
  bare?: boolean;
  /** What choosing no fleet means. Without it, one must be chosen. */
  none?: string;
  /** It chooses whose history to read, so an admin is offered the closed fleets too. */
  history?: boolean;
  value: string;
  onChange: (fleet: string) => void;
}

export function FleetField({ label = 'Fleet', none, history, ...field }: FleetFieldProps) {
  const { key, may } = useSession();
  if (key.fleet) return <SelectField {...field} label={label} value={key.fleet} options={{ [key.fleet]: key.fleet }} />;
  if (!may('author')) return <TypedFleet {...field} label={label} none={none} />;
  return <ListedFleet {...field} label={label} none={none} history={history} />;
}

function ListedFleet({ none, history = false, ...field }: FleetFieldProps & { label: string }) {
  const { data: names = [] } = useFleetNames();
  const { data: fleets = [] } = useFleets(history);
  const closed = fleets.filter(({ closed_at }) => history && closed_at).map(({ name }) => [name, `${name} (closed)`]);
  const options = {
    ...(none && { '': none }),
    ...Object.fromEntries([...names.map((name) => [name, name]), ...closed]),
  };
  return <SelectField<string> {...field} options={options} />;
}

function TypedFleet({ none, value, onChange, ...field }: FleetFieldProps & { label: string }) {
  // Undefined once it has been passed on, so that the field follows a value that changes from outside.
  const [typed, setTyped] = useState<string>();
  const list = useId();
  const { data: seen = [] } = useFleetNames();
  function commit(text: string | undefined) {
    if (text !== undefined) onChange(text.trim());
    setTyped(undefined);
  }
  const isWhole = (text: string) =>
    seen.includes(text) && !seen.some((other) => other !== text && other.startsWith(text));
  return (
    <div>
      <TextField
        {...field}
        list={list}
        placeholder={none}
        value={typed ?? value}
        onChange={(text) => (isWhole(text) ? commit(text) : setTyped(text))}
        onBlur={() => commit(typed)}
        onKeyDown={({ key }) => key === 'Enter' && commit(typed)}
      />
      <datalist id={list}>
        {seen.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
    </div>
  );
}

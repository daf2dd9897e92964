/** Chooses a fleet. Only an admin may list the fleets, so anybody else types a name, helped by those that they have seen. */
import { useQuery } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { SelectField, TextField } from '../design/fields.js';
import { useSession } from '../sign-in/session.js';

export function useFleets() {
  const { api, may } = useSession();
  return useQuery({
    queryKey: ['fleets'],
    queryFn: api.fleets.list,
    select: ({ items }) => items,
    enabled: may('admin'),
  });
}

interface FleetFieldProps {
  label?: string;
  bare?: boolean;
  /** What choosing no fleet means. Without it, one must be chosen. */
  none?: string;
  value: string;
  onChange: (fleet: string) => void;
}

export function FleetField({ label = 'Fleet', none, ...field }: FleetFieldProps) {
  const { key, may } = useSession();
  const { data: fleets = [] } = useFleets();
  if (key.fleet) return <SelectField {...field} label={label} value={key.fleet} options={{ [key.fleet]: key.fleet }} />;
  if (!may('admin')) return <TypedFleet {...field} label={label} none={none} />;
  const options = { ...(none && { '': none }), ...Object.fromEntries(fleets.map(({ name }) => [name, name])) };
  return <SelectField<string> {...field} label={label} options={options} />;
}

function TypedFleet({ none, value, onChange, ...field }: FleetFieldProps & { label: string }) {
  const { api, may } = useSession();
  // Undefined once it has been passed on, so that the field follows a value that changes from outside.
  const [typed, setTyped] = useState<string>();
  const list = useId();
  const { data: seen = [] } = useQuery({
    queryKey: ['fleets', 'seen'],
    queryFn: async () =>
      (may('auditor') ? (await api.summary.get()).fleets : (await api.approvals.list()).items).map(
        ({ fleet }) => fleet,
      ),
    staleTime: 60_000,
  });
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
        {[...new Set(seen)].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
    </div>
  );
}

/** The search's filters. They live in the address, so a search can be shared. */
import { useQuery } from '@tanstack/react-query';
import { ListFilter, RefreshCw } from 'lucide-react';
import { useEffect, useEffectEvent, useId, useState, type ComponentProps } from 'react';
import type { DecisionQuery, QueryOf } from '#client';
import { FleetField } from '../access/fleet-field.js';
import { kindNames } from '../actions/action.js';
import { Button, IconButton } from '../design/button.js';
import { Segmented, SelectField, TextField } from '../design/fields.js';
import { timeField, toApiTime, toFieldTime } from '../design/local-time.js';
import { useSettled } from '../design/time.js';
import { secondsFromNow } from '../design/words.js';
import { spanOptions, spans } from '../overview/spans.js';
import { oneOf } from '../shell/address.js';
import { useSession } from '../sign-in/session.js';

export const noFilters = {
  text: '',
  verdict: '',
  fleet: '',
  agent: '',
  rule: '',
  kind: '',
  span: '',
  from: '',
  to: '',
};
type Filters = typeof noFilters;

const verdicts = { '': 'All', allow: 'Allow', ask: 'Ask', deny: 'Deny' };
const kinds = { '': 'Any kind', ...kindNames };

export function queryOf({ text, verdict, fleet, agent, rule, kind, span, from, to }: Filters): QueryOf<DecisionQuery> {
  return {
    text: text.trim() || undefined,
    verdict: oneOf(verdicts, verdict, '') || undefined,
    fleet: fleet || undefined,
    agent: agent.trim() || undefined,
    rule: rule.trim() || undefined,
    kind: oneOf(kinds, kind, '') || undefined,
    from: Object.hasOwn(spans, span) ? secondsFromNow(-spans[oneOf(spans, span, '7d')].seconds) : toApiTime(from),
    to: toApiTime(to),
  };
}

/** Passes its text on once the typing pauses, and follows a value that changes from outside. */
function TypedFilter({ value, onChange, ...field }: ComponentProps<typeof TextField>) {
  const [typed, setTyped] = useState(value);
  const [passed, setPassed] = useState(value);
  const settled = useSettled(typed, 300);
  const pass = useEffectEvent((text: string) => {
    setPassed(text);
    if (text !== value) onChange(text);
  });
  const follow = useEffectEvent((text: string) => {
    if (text !== passed) setTyped(text);
  });
  useEffect(() => pass(settled), [settled]);
  useEffect(() => follow(value), [value]);
  return <TextField type="search" {...field} maxLength={256} value={typed} onChange={setTyped} />;
}

interface FilterBarProps {
  filters: Filters;
  change: (changes: Partial<Filters>) => void;
  searching: boolean;
  onRefresh: () => void;
}

export function FilterBar({ filters, change, searching, onRefresh }: FilterBarProps) {
  const { api } = useSession();
  const [unfolded, setUnfolded] = useState(false);
  const ruleList = useId();
  const { data: catalogue } = useQuery({ queryKey: ['rules'], queryFn: api.rules, staleTime: Infinity });
  const bound = (name: keyof Filters) => ({
    value: filters[name],
    onChange: (value: string) => change({ [name]: value }),
  });
  const time = (name: 'from' | 'to') => ({
    ...timeField,
    value: toFieldTime(filters[name]),
    onChange: (value: string) => change({ [name]: toApiTime(value) }),
  });
  const span = filters.span || (filters.from || filters.to ? 'between' : '');
  const folded = [filters.fleet, filters.agent, filters.rule, filters.kind, span].filter(Boolean).length;

  return (
    <div className="filters" role="search" data-unfolded={unfolded}>
      <div className="filters-main">
        <TypedFilter label="Search" bare placeholder="Search commands, URLs and paths" {...bound('text')} />
        <Segmented<string> label="Verdict" options={verdicts} {...bound('verdict')} />
        <Button icon={ListFilter} aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          Filters{folded > 0 && ` (${folded})`}
        </Button>
        <IconButton label="Refresh" icon={RefreshCw} busy={searching} onClick={onRefresh} />
      </div>
      <div className="filters-more fields">
        <FleetField bare none="All fleets" {...bound('fleet')} />
        <TypedFilter label="Agent" bare placeholder="Agent" {...bound('agent')} />
        <TypedFilter label="Rule" bare placeholder="Rule, or git.*" list={ruleList} {...bound('rule')} />
        <SelectField<string> label="Kind" bare options={kinds} {...bound('kind')} />
        <SelectField<string>
          label="Span"
          bare
          options={{ '': 'Any time', ...spanOptions, between: 'Between…' }}
          value={span}
          onChange={(next) => change({ span: next, from: '', to: '' })}
        />
        {Object.values(filters).some(Boolean) && (
          <Button look="quiet" onClick={() => change(noFilters)}>
            Clear filters
          </Button>
        )}
      </div>
      {span === 'between' && (
        <div className="filters-more fields">
          <TypedFilter label="From" {...time('from')} />
          <TypedFilter label="To" {...time('to')} />
        </div>
      )}
      <datalist id={ruleList}>
        {catalogue?.items.map(({ id }) => (
          <option key={id}>{id}</option>
        ))}
      </datalist>
    </div>
  );
}

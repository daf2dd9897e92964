/** The search's filters. They live in the address, so a search can be shared. */
import { useQuery } from '@tanstack/react-query';
import { ListFilter, RefreshCw } from 'lucide-react';
import { useEffect, useEffectEvent, useId, useState, type ComponentProps } from 'react';
import { outcomesByAnswer, visible, type DecisionFilter, type DecisionOutcome } from '#contract';
import { FleetField } from '../access/fleet-field.js';
import { kindNames } from '../actions/action.js';
import { statuses } from '../actions/verdicts.js';
import { Button, IconButton } from '../design/button.js';
import { Segmented, SelectField, TextField } from '../design/fields.js';
import { secondsFromNow } from '../design/format.js';
import { toApiTime } from '../design/local-time.js';
import { RangeFields } from '../design/range-fields.js';
import { useDebounced } from '../design/time.js';
import { spanOptions, spans } from '../overview/spans.js';
import { oneOf } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';

export const noFilters = {
  text: '',
  verdict: '',
  outcome: '',
  fleet: '',
  agent: '',
  rule: '',
  would: '',
  would_rule: '',
  kind: '',
  span: '',
  from: '',
  to: '',
};
export type Filters = typeof noFilters;

const verdicts = { '': 'All', allow: 'Allow', ask: 'Ask', deny: 'Deny' };
const woulds = { '': 'Any mode', ask: 'Would ask', deny: 'Would deny' };
const kinds = { '': 'Any kind', ...kindNames };
const outcomes: Record<DecisionOutcome | '', string> = {
  '': 'Any outcome',
  allowed: 'Allowed at once',
  blocked: 'Denied at once',
  pending: statuses.pending.name,
  approved: 'Approved by a person',
  denied: 'Denied by a person',
  expired: statuses.expired.name,
  withdrawn: statuses.withdrawn.name,
  handed_to_host: statuses.handed_to_host.name,
};

/** The Agent filter's text for one agent alone. */
export const exactly = (agent: string): string => `"${agent}"`;

/** Allow and Deny go by the answer that the agent got in the end, from the policy or after an ask. */
function endingOf(filters: Filters): Pick<DecisionFilter, 'verdict' | 'outcome'> {
  const verdict = oneOf(verdicts, filters.verdict, '') || undefined;
  const outcome = oneOf(outcomes, filters.outcome, '');
  if (outcome) return { verdict, outcome: [outcome] };
  return verdict && verdict !== 'ask' ? { outcome: outcomesByAnswer[verdict] } : { verdict };
}

export function queryOf(filters: Filters): DecisionFilter {
  const { text, fleet, agent, rule, would, would_rule, kind, span, from, to } = filters;
  const [, quoted] = /^"(.+)"$/s.exec(agent.trim()) ?? [];
  return {
    text: text.trim() || undefined,
    ...endingOf(filters),
    fleet: fleet || undefined,
    ...(quoted ? { agent: quoted } : { agent_contains: agent.trim() || undefined }),
    rule: rule.trim() || undefined,
    would: oneOf(woulds, would, '') || undefined,
    would_rule: would_rule.trim() || undefined,
    kind: oneOf(kinds, kind, '') || undefined,
    from: Object.hasOwn(spans, span) ? secondsFromNow(-spans[oneOf(spans, span, '7d')].seconds) : toApiTime(from),
    to: toApiTime(to),
  };
}

/** Passes its text on once the typing pauses, and follows a value that changes from outside. */
function TypedFilter({ value, onChange, ...field }: ComponentProps<typeof TextField>) {
  const [typed, setTyped] = useState(value);
  const [passed, setPassed] = useState(value);
  const settled = useDebounced(typed, 300);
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
  onRefresh: () => void;
}

export function FilterBar({ filters, change, onRefresh }: FilterBarProps) {
  const { api } = useSession();
  const [unfolded, setUnfolded] = useState(false);
  const ruleList = useId();
  const { data: catalogue } = useQuery({ queryKey: ['rules'], queryFn: api.rules, staleTime: Infinity });
  const agentList = useId();
  const fleet = filters.fleet || undefined;
  const { data: agents } = useQuery({
    queryKey: ['decisions', 'agents', fleet],
    queryFn: () => api.decisions.agents({ fleet }),
  });
  const bound = (name: keyof Filters) => ({
    value: filters[name],
    onChange: (value: string) => change({ [name]: value }),
  });
  const span = filters.span || (filters.from || filters.to ? 'between' : '');
  const folded = [
    filters.outcome,
    filters.fleet,
    filters.agent,
    filters.rule,
    filters.would,
    filters.would_rule,
    filters.kind,
    span,
  ].filter(Boolean).length;

  return (
    <div className="filters" role="search" data-unfolded={unfolded}>
      <div className="filters-main">
        <TypedFilter label="Search" bare placeholder="Search commands, URLs and paths" {...bound('text')} />
        <Segmented<string>
          label="Verdict"
          options={verdicts}
          value={filters.verdict}
          onChange={(verdict) => change({ verdict, outcome: '' })}
        />
        <Button icon={ListFilter} aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          Filters{folded > 0 && ` (${folded})`}
        </Button>
        <IconButton label="Refresh" icon={RefreshCw} onClick={onRefresh} />
      </div>
      <div className="filters-more fields">
        <FleetField bare none="All fleets" {...bound('fleet')} />
        <TypedFilter
          label="Agent"
          bare
          placeholder="Agent or key"
          title="Part of a name, or a whole one in double quotes"
          list={agentList}
          hint={agents?.complete === false && 'Suggests recent agents only.'}
          {...bound('agent')}
        />
        <TypedFilter label="Rule" bare placeholder="Rule, or git.*" list={ruleList} {...bound('rule')} />
        <SelectField<string> label="Kind" bare options={kinds} {...bound('kind')} />
        <SelectField<string>
          label="Outcome"
          bare
          options={outcomes}
          value={filters.outcome}
          onChange={(outcome) => change({ outcome, verdict: '' })}
        />
        <SelectField<string> label="If enforced" bare options={woulds} {...bound('would')} />
        {(filters.would || filters.would_rule) && (
          <TypedFilter
            label="Monitored rule"
            bare
            placeholder="Monitored rule"
            list={ruleList}
            {...bound('would_rule')}
          />
        )}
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
      {span === 'between' && <RangeFields value={filters} onChange={change} />}
      <datalist id={agentList}>
        {agents?.names.map((name) => (
          <option key={name} value={name}>
            {visible(name)}
          </option>
        ))}
      </datalist>
      <datalist id={ruleList}>
        {catalogue?.items.map(({ id }) => (
          <option key={id}>{id}</option>
        ))}
      </datalist>
    </div>
  );
}

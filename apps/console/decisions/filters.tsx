/** The search's filters. They live in the address, so a search can be shared. */
import { useQuery } from '@tanstack/react-query';
import { ListFilter, RefreshCw } from 'lucide-react';
import { useId, useState } from 'react';
import { outcomesByAnswer, visible, type DecisionFilter, type SearchedOutcome } from '#contract';
import { FleetField } from '../access/fleet-field.js';
import { kindNames } from '../actions/action.js';
import { statuses } from '../actions/verdicts.js';
import { Button, IconButton } from '../design/button.js';
import { Segmented, SelectField } from '../design/fields.js';
import { toApiTime } from '../design/local-time.js';
import { RangeFields } from '../design/range-fields.js';
import { spanOptions, startOfSpan } from '../overview/spans.js';
import { oneOf } from '../shell/query-params.js';
import { useSession } from '../sign-in/session.js';
import { TypedFilter } from './typed-filter.js';

export const noFilters = {
  text: '',
  verdict: '',
  outcome: '',
  fleet: '',
  agent: '',
  key: '',
  session: '',
  approver: '',
  rule: '',
  would: '',
  would_rule: '',
  kind: '',
  offline: '',
  span: '',
  from: '',
  to: '',
};
export type Filters = typeof noFilters;

const verdicts = { '': 'All', allow: 'Allow', ask: 'Ask', deny: 'Deny' };
const woulds = { '': 'Any mode', ask: 'Would ask', deny: 'Would deny' };
const deciders = { '': 'Any decider', true: 'Offline', false: 'By the server' };
const kinds = { '': 'Any kind', ...kindNames };
const outcomes: Record<SearchedOutcome | '', string> = {
  '': 'Any outcome',
  allowed: 'Allowed at once',
  blocked: 'Denied at once',
  pending: statuses.pending.name,
  approved: 'Approved by a person',
  denied: 'Denied by a person',
  expired: statuses.expired.name,
  withdrawn: statuses.withdrawn.name,
  handed_to_host: statuses.handed_to_host.name,
  ran: 'Ran',
  failed: 'Ran and failed',
  skipped: 'Not run',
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
  const { text, fleet, agent, key, session, approver, rule, would, would_rule, kind, span, from, to } = filters;
  const [, quoted] = /^"(.+)"$/s.exec(agent.trim()) ?? [];
  return {
    text: text.trim() || undefined,
    ...endingOf(filters),
    fleet: fleet || undefined,
    ...(quoted ? { agent: quoted } : { agent_contains: agent.trim() || undefined }),
    key: key.trim() || undefined,
    session: session.trim() || undefined,
    approver: approver.trim() || undefined,
    rule: rule.trim() || undefined,
    would: oneOf(woulds, would, '') || undefined,
    would_rule: would_rule.trim() || undefined,
    kind: oneOf(kinds, kind, '') || undefined,
    offline: oneOf(deciders, filters.offline, '') || undefined,
    from: startOfSpan(span) ?? toApiTime(from),
    to: toApiTime(to),
  };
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
  const { text: _text, verdict: _verdict, from: _from, to: _to, ...others } = filters;
  const folded = Object.values({ ...others, span }).filter(Boolean).length;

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
      <div className="filters-more fields filter-row">
        <FleetField history bare none="All fleets" {...bound('fleet')} />
        <TypedFilter
          label="Agent"
          bare
          placeholder="Agent or key"
          title="Part of a name, or a whole one in double quotes"
          list={agentList}
          hint={agents?.complete === false && 'Suggests recent agents only.'}
          {...bound('agent')}
        />
        <TypedFilter label="Key" bare placeholder="Key's name" {...bound('key')} />
        <TypedFilter label="Session" bare placeholder="Session" {...bound('session')} />
        <TypedFilter label="Approver" bare placeholder="Approver" {...bound('approver')} />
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
        <SelectField<string> label="Decided by" bare options={deciders} {...bound('offline')} />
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

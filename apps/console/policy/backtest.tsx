/** Replays recorded decisions against a draft, and shows which verdicts it would change. */
import { useQuery } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import { useId, useState } from 'react';
import type { BacktestReport, Flip, FlippedDecision, PolicyDraft, RuleRef } from '#client';
import { ActionLine } from '../actions/action.js';
import { Text } from '../actions/text.js';
import { sourceName, VerdictBadge } from '../actions/verdicts.js';
import { Button } from '../design/button.js';
import { SelectField } from '../design/fields.js';
import { count, number } from '../design/format.js';
import { Loaded, LoadMore } from '../design/states.js';
import { Figures, Notice, Progress } from '../design/surfaces.js';
import { When } from '../design/time.js';
import { usePages } from '../requests/use-pages.js';
import { useSession } from '../sign-in/session.js';

const periods = { 1: 'Last day', 7: 'Last 7 days', 30: 'Last 30 days', 90: 'Last 90 days' };

export function Backtest({ draft }: { draft: PolicyDraft }) {
  const { api } = useSession();
  const [days, setDays] = useState('30');
  const [attempt, setAttempt] = useState(0);
  const started = useQuery({
    queryKey: ['backtest', useId(), days, attempt],
    queryFn: () => api.backtests.start({ ...draft, days: Number(days), against: 'current' }),
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  return (
    <div className="stack">
      <div className="row apart">
        <p className="faint">Recorded decisions, judged by this draft and by the policy in force.</p>
        <SelectField<string> label="Period" bare options={periods} value={days} onChange={setDays} />
      </div>
      <Loaded query={started}>{({ id }) => <Running id={id} onRetry={() => setAttempt(attempt + 1)} />}</Loaded>
    </div>
  );
}

function Running({ id, onRetry }: { id: string; onRetry: () => void }) {
  const { api } = useSession();
  const backtest = useQuery({
    queryKey: ['backtest', id],
    queryFn: () => api.backtests.get(id),
    refetchInterval: ({ state: { data } }) => data?.status !== 'done' && data?.status !== 'failed' && 500,
  });
  return (
    <Loaded query={backtest}>
      {({ status, progress, report, error }) => {
        if (report) return <Report id={id} report={report} />;
        return status === 'failed' ? (
          <Notice tone="deny" actions={<Button onClick={onRetry}>Try again</Button>}>
            The backtest failed. <Text>{error ?? ''}</Text>
          </Notice>
        ) : (
          <Progress label={status === 'queued' ? 'Waiting for a worker' : 'Replaying decisions'} fraction={progress} />
        );
      }}
    </Loaded>
  );
}

function Report({ id, report }: { id: string; report: BacktestReport }) {
  const { decisions, loosened, tightened, unchanged, indeterminate, causes, flips, omitted, summary, monitors } =
    report;
  if (decisions === 0) return <Notice tone="ask">{summary}</Notice>;
  return (
    <>
      {monitors && (
        <Notice tone="neutral">
          What is only monitored changes no verdict. To see what it would stop, backtest the draft with it enforced.
        </Notice>
      )}
      <Figures
        figures={[
          { name: 'Loosened', tone: 'ask', value: number(loosened) },
          { name: 'Tightened', tone: 'accent', value: number(tightened) },
          { name: 'Unchanged', value: number(unchanged) },
          { name: 'Indeterminate', value: number(indeterminate) },
        ]}
      />
      {causes.map(({ cause, count: times, explanation }) => (
        <p key={cause} className="faint">
          {number(times)} indeterminate. {explanation}
        </p>
      ))}
      {flips.length > 0 && (
        <ul className="divided" aria-label="Verdicts that change">
          {flips.map((flip, index) => (
            <Flipped key={index} id={id} index={index} flip={flip} />
          ))}
        </ul>
      )}
      {omitted > 0 && <p className="faint">{count(omitted, 'more decision')} would change, under other rules.</p>}
    </>
  );
}

interface FlipProps {
  /** The backtest's, and the flip's place in its report. */
  id: string;
  index: number;
  flip: Flip;
}

function ruleText({ id, pattern, source }: RuleRef): string {
  if (id.startsWith('rule.')) return `the rule “${id.slice('rule.'.length)}” (${sourceName(source)})`;
  return pattern ? `${id} “${pattern}”` : id;
}

function Flipped({ id, index, flip }: FlipProps) {
  const { effect, before, after, rule, count: times, examples, listed } = flip;
  const [showsAll, setShowsAll] = useState(false);
  return (
    <li className="stack tight">
      <p className="row">
        <VerdictBadge verdict={before} />
        <ArrowRight aria-label="becomes" />
        <VerdictBadge verdict={after} />
        <strong>{count(times, 'decision')}</strong>
        {rule && (
          <span className="faint">
            <Text>{`${effect === 'loosened' ? 'was due to' : 'due to'} ${ruleText(rule)}`}</Text>
          </span>
        )}
      </p>
      {showsAll ? <AllDecisions id={id} index={index} /> : <Decisions decisions={examples} />}
      {listed > examples.length && (
        <div className="row">
          <Button look="quiet" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show examples only' : `Show ${listed < times ? 'the first' : 'all'} ${number(listed)}`}
          </Button>
        </div>
      )}
    </li>
  );
}

function AllDecisions({ id, index }: Omit<FlipProps, 'flip'>) {
  const { api } = useSession();
  const pages = usePages(['backtest', id, index], (after) => api.backtests.flipped(id, index, { after, limit: 50 }));
  return (
    <>
      <Loaded query={pages}>{(decisions) => <Decisions decisions={decisions} />}</Loaded>
      <LoadMore query={pages} />
    </>
  );
}

function Decisions({ decisions }: { decisions: readonly FlippedDecision[] }) {
  return decisions.map(({ id, action, fleet, at }) => (
    <div key={id} className="flipped">
      <ActionLine action={action} />
      <span className="faint">
        {fleet}, <When time={at} />
      </span>
    </div>
  ));
}

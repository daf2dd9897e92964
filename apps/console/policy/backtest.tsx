/** Replays recorded decisions against a draft, and shows which verdicts it would change. */
import { useQuery } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import { useId, useState } from 'react';
import type { BacktestReport, Flip, PolicyDraft } from '#client';
import { ActionLine } from '../actions/action.js';
import { Text } from '../actions/text.js';
import { VerdictBadge } from '../actions/verdicts.js';
import { SelectField } from '../design/fields.js';
import { Loaded } from '../design/states.js';
import { Figures, Notice, Progress } from '../design/surfaces.js';
import { count, number } from '../design/words.js';
import { useSession } from '../sign-in/session.js';

const periods = { 1: 'Last day', 7: 'Last 7 days', 30: 'Last 30 days', 90: 'Last 90 days' };

export function Backtest({ draft }: { draft: PolicyDraft }) {
  const { api } = useSession();
  const [days, setDays] = useState('30');
  const started = useQuery({
    queryKey: ['backtest', useId(), days],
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
      <Loaded query={started}>{({ id }) => <Running id={id} />}</Loaded>
    </div>
  );
}

function Running({ id }: { id: string }) {
  const { api } = useSession();
  const backtest = useQuery({
    queryKey: ['backtest', id],
    queryFn: () => api.backtests.get(id),
    refetchInterval: ({ state: { data } }) => data?.status !== 'done' && data?.status !== 'failed' && 500,
  });
  return (
    <Loaded query={backtest}>
      {({ status, progress, report, error }) => {
        if (report) return <Report report={report} />;
        return status === 'failed' ? (
          <Notice tone="deny">
            The backtest failed. <Text>{error ?? ''}</Text>
          </Notice>
        ) : (
          <Progress label="Replaying decisions" fraction={progress} />
        );
      }}
    </Loaded>
  );
}

function Report({
  report: { decisions, loosened, tightened, unchanged, indeterminate, flips, summary },
}: {
  report: BacktestReport;
}) {
  if (decisions === 0) return <Notice tone="ask">{summary}</Notice>;
  return (
    <>
      <Figures
        figures={[
          { name: 'Loosened', tone: 'ask', value: number(loosened) },
          { name: 'Tightened', tone: 'accent', value: number(tightened) },
          { name: 'Unchanged', value: number(unchanged) },
          { name: 'Indeterminate', value: number(indeterminate) },
        ]}
      />
      {flips.length > 0 && (
        <ul className="divided" aria-label="Verdicts that change">
          {flips.map((flip, index) => (
            <Flipped key={index} flip={flip} />
          ))}
        </ul>
      )}
    </>
  );
}

function Flipped({ flip: { before, after, rule, count: times, examples } }: { flip: Flip }) {
  const distinct = [...new Map(examples.map((example) => [JSON.stringify(example.action), example])).values()];
  return (
    <li className="stack tight">
      <p className="row">
        <VerdictBadge verdict={before} />
        <ArrowRight aria-label="becomes" />
        <VerdictBadge verdict={after} />
        <strong>{count(times, 'decision')}</strong>
        {rule && (
          <span className="faint">
            <Text>{rule.pattern ? `${rule.id} “${rule.pattern}”` : rule.id}</Text>
          </span>
        )}
      </p>
      {distinct.map(({ id, action }) => (
        <ActionLine key={id} action={action} />
      ))}
    </li>
  );
}

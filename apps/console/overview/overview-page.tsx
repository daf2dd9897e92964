/** The overview: how much is asked, what interrupts people, and how quickly they answer. */
import './overview.css';
import { useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { useState } from 'react';
import { outcomesByAnswer, type Summary } from '#contract';
import { erasedNote } from '../decisions/erased.js';
import { Empty, Loaded } from '../design/states.js';
import { Card, Figures, Notice, Page } from '../design/surfaces.js';
import { count, duration, number, percent, secondsFromNow } from '../design/format.js';
import { FirstAgent } from '../first-agent/first-agent.js';
import { useSession } from '../sign-in/session.js';
import { Discrepancies } from './discrepancies.js';
import { Ranking } from './ranking.js';
import { useReportFilters, type SearchLink } from './report-filters.js';
import { spanForAge, spans } from './spans.js';
import { Unused } from './unused.js';
import { VerdictChart } from './verdict-chart.js';

export function OverviewPage() {
  const { api, tenant } = useSession();
  const [fitting] = useState(() => spanForAge(tenant.created_at));
  const { span, fleet, search, filters } = useReportFilters(fitting);
  const summary = useQuery({
    queryKey: ['summary', span, fleet],
    queryFn: () =>
      api.summary.get({ from: secondsFromNow(-spans[span].seconds), interval: spans[span].interval, fleet }),
    refetchInterval: spans[span].interval === 'minute' ? 5000 : 60_000,
  });
  return (
    <Page title="Overview" about="What agents asked, and how often it took a person." actions={filters}>
      {summary.data && <Discrepancies counts={summary.data.discrepancies} search={search} />}
      <FirstAgent>
        <Loaded query={summary}>{(data) => <Charts summary={data} search={search} fleet={fleet} />}</Loaded>
      </FirstAgent>
    </Page>
  );
}

const outcomes = {
  approved: 'allow',
  denied: 'deny',
  expired: 'neutral',
  withdrawn: 'neutral',
  waiting: 'ask',
  'asked at the terminal': 'accent',
} as const;
const verdicts = { allow: 'allow', ask: 'ask', deny: 'deny' } as const;

type AskOutcomes = Omit<Summary['outcomes'], 'allowed' | 'blocked'>;

const endingsOf = ({ approved, denied, expired, withdrawn, pending, handed_to_host }: AskOutcomes) => ({
  approved,
  denied,
  expired,
  withdrawn,
  waiting: pending,
  'asked at the terminal': handed_to_host,
});

function Charts({ summary, search, fleet }: { summary: Summary; search: SearchLink; fleet?: string }) {
  const { totals, outcomes: ended, time_to_answer: answering } = summary;
  const all = totals.allow + totals.ask + totals.deny;
  const erased = erasedNote(summary.erased);
  if (all === 0)
    return (
      <Card>
        <Empty icon={ChartColumn} title={erased ? 'No decisions are kept from this span' : 'No decisions in this span'}>
          {erased || 'Choose a longer span, or another fleet.'}
        </Empty>
      </Card>
    );

  const rules = summary.prompting_rules.map((counts) => ({
    name: counts.rule,
    to: search({ rule: counts.rule, verdict: 'ask' }),
    parts: endingsOf(counts),
  }));
  const fleets = summary.fleets.map(({ fleet: name, ...parts }) => ({ name, to: search({ fleet: name }), parts }));
  const answered = (answer: keyof typeof outcomesByAnswer) =>
    number(outcomesByAnswer[answer].reduce((sum, outcome) => sum + ended[outcome], 0));
  const waited = (seconds: number | null) => (seconds === null ? '–' : duration(seconds));

  return (
    <>
      {erased && <Notice tone="neutral">{erased} They are in none of these figures.</Notice>}
      <Figures
        figures={[
          { name: 'Decisions', value: number(all), note: `in ${count(summary.fleets.length, 'fleet')}` },
          {
            name: 'Allowed',
            tone: 'allow',
            value: answered('allow'),
            note: `${number(ended.allowed)} at once, ${number(ended.approved)} by a person`,
          },
          {
            name: 'Asked',
            tone: 'ask',
            value: number(totals.ask),
            note: `${percent(totals.ask, all)} needed a person`,
          },
          {
            name: 'Denied',
            tone: 'deny',
            value: answered('deny'),
            note: `${number(ended.blocked)} at once, ${number(ended.denied)} by a person, ${number(ended.expired)} expired`,
          },
        ]}
      />
      <VerdictChart summary={summary} />
      <div className="columns">
        <Card title="Rules that prompt most" about="With what became of their questions.">
          <Ranking
            rows={rules}
            fold={{ after: 7, noun: 'rule', outOf: summary.rule_counts.prompting }}
            tones={outcomes}
            empty="No rule asked for a person in this span."
          />
        </Card>
        <Card
          title="Time to answer"
          about={`From the question to a person's answer, over ${count(answering.answers, 'answer')}.`}
        >
          <div className="stack">
            <Figures
              figures={[
                { name: 'Median', value: waited(answering.median) },
                { name: '9 in 10 within', value: waited(answering.p90) },
                { name: 'Longest', value: waited(answering.longest) },
              ]}
            />
            <Ranking
              rows={Object.entries(endingsOf(ended)).map(([name, value]) => ({
                name,
                parts: { [name]: value },
              }))}
              tones={outcomes}
              plain
            />
          </div>
        </Card>
        <Card title="Fleets" about="The verdicts of each, the busiest first.">
          <Ranking rows={fleets} fold={{ after: 12, noun: 'fleet', outOf: fleets.length }} tones={verdicts} />
        </Card>
        <Unused fleet={fleet} />
      </div>
    </>
  );
}

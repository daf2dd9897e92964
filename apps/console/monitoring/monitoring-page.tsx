/** What the monitored rules would have stopped, with one step to enforce each. */
import { useQuery } from '@tanstack/react-query';
import { Eye } from 'lucide-react';
import type { Monitoring } from '#contract';
import { sourceName } from '../actions/verdicts.js';
import { erasedNote } from '../decisions/erased.js';
import { moment, number, percent, secondsFromNow } from '../design/format.js';
import { Empty, Loaded } from '../design/states.js';
import { Card, Figures, Notice, Page } from '../design/surfaces.js';
import { useReportFilters, type SearchLink } from '../overview/report-filters.js';
import { spans } from '../overview/spans.js';
import { useSession } from '../sign-in/session.js';
import { Enforce } from './enforce.js';
import { RuleCard } from './rule-card.js';
import { RulesetCard } from './ruleset-card.js';

export function MonitoringPage() {
  const { api } = useSession();
  const { span, fleet, search, filters } = useReportFilters('7d');
  const report = useQuery({
    queryKey: ['monitoring', span, fleet],
    queryFn: () => api.summary.monitored({ from: secondsFromNow(-spans[span].seconds), fleet }),
    // An example's text may be erased at any time.
    gcTime: 0,
    refetchInterval: 60_000,
  });
  return (
    <Page title="Monitoring" about="What the rules that are only monitored would have stopped." actions={filters}>
      <Loaded query={report}>{(data) => <Report report={data} search={search} />}</Loaded>
    </Page>
  );
}

function Report({ report, search }: { report: Monitoring; search: SearchLink }) {
  const { from, shortened, decisions, would, layers, ruleset, ruleset_layers, rules, rule_count } = report;
  if (rules.length + layers.length + ruleset_layers.length === 0)
    return (
      <Card>
        <Empty icon={Eye} title="Nothing is monitored">
          Ruleset {ruleset} is in force. Give a rule <code>mode: monitor</code> to see what it would stop, before it
          stops anything.
        </Empty>
      </Card>
    );

  const notes = [
    decisions === 0 && 'There are no decisions in this span, so nothing was checked.',
    shortened && `The span is too long to read at once, so these figures start on ${moment(from)}.`,
    erasedNote(report.erased),
  ].filter(Boolean);
  return (
    <>
      {layers.map((source) => (
        <Notice key={source} tone="ask" actions={<Enforce source={source} />}>
          The whole policy is only monitored, by the layer of the {sourceName(source)}. Nothing but the hardline floor
          is stopped.
        </Notice>
      ))}
      {notes.length > 0 && <Notice tone="neutral">{notes.join(' ')}</Notice>}
      <Figures
        figures={[
          { name: 'Decisions', value: number(decisions) },
          { name: 'Would have asked', tone: 'ask', value: number(would.ask), note: percent(would.ask, decisions) },
          {
            name: 'Would have been denied',
            tone: 'deny',
            value: number(would.deny),
            note: percent(would.deny, decisions),
          },
        ]}
      />
      {ruleset_layers.length > 0 ? (
        <RulesetCard report={report} />
      ) : (
        <p className="faint">Ruleset {ruleset} is in force.</p>
      )}
      {rules.map((rule) => (
        <RuleCard key={`${rule.id} ${rule.source}`} rule={rule} layers={layers} search={search} />
      ))}
      {rule_count > rules.length && (
        <p className="faint">
          These are the first {number(rules.length)} of {number(rule_count)} rules.
        </p>
      )}
    </>
  );
}

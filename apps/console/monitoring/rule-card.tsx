/** One monitored rule: how often it would have stopped something, for whom, and its latest decisions. */
import '../overview/overview.css';
import './monitoring.css';
import { Link } from 'react-router';
import type { MonitoredRule } from '#contract';
import { Code, Text } from '../actions/text.js';
import { sourceName } from '../actions/verdicts.js';
import { count } from '../design/format.js';
import { Badge, Card, Part } from '../design/surfaces.js';
import { Ranking } from '../overview/ranking.js';
import type { SearchLink } from '../overview/report-filters.js';
import { Enforce } from './enforce.js';
import { Examples } from './examples.js';

interface RuleCardProps {
  rule: MonitoredRule;
  layers: readonly string[];
  search: SearchLink;
}

/** A built-in rule's summary marks code with backticks. */
const Summary = ({ text }: { text: string }) => (
  <p className="faint">{text.split('`').map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</p>
);

export function RuleCard({ rule, layers, search }: RuleCardProps) {
  const { id, source, monitored_by, description, ask, deny, agents, agent_count, examples } = rule;
  const stopped = [deny > 0 && `denied ${count(deny, 'action')}`, ask > 0 && `asked about ${count(ask, 'action')}`];
  const about =
    agent_count === 0
      ? 'It would have stopped nothing.'
      : `It would have ${stopped.filter(Boolean).join(' and ')}, for ${count(agent_count, 'agent')}.`;
  const actions = (
    <>
      <Badge>
        <Text>{sourceName(source)}</Text>
      </Badge>
      {monitored_by === null && <Badge>No longer monitored</Badge>}
      {monitored_by === 'ruleset' && <Badge tone="accent">Ruleset 2</Badge>}
      {monitored_by === 'mode' && <Enforce source={source} rule={rule} layers={layers} />}
    </>
  );
  const rows = agents.map(({ key_name, fleet, ...parts }) => ({
    name: `${fleet}/${key_name}`,
    to: search({ would_rule: id, fleet, agent: key_name }),
    parts,
  }));
  return (
    <Card title={id} about={about} actions={actions}>
      <div className="stack">
        {description && (id.startsWith('rule.') ? <Code>{description}</Code> : <Summary text={description} />)}
        {agent_count > 0 && (
          <div className="columns monitored-parts">
            <Part title="For whom">
              <Ranking
                rows={rows}
                tones={{ ask: 'ask', deny: 'deny' }}
                fold={{ after: 5, noun: 'agent', outOf: agent_count }}
              />
            </Part>
            <Part title="Latest">
              <Examples examples={examples}>
                <Link to={search({ would_rule: id })}>Show all</Link>
              </Examples>
            </Part>
          </div>
        )}
      </div>
    </Card>
  );
}

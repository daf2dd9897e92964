/** One monitored rule: how often it would have stopped something, for whom, and its latest decisions. */
import '../overview/overview.css';
import { Link } from 'react-router';
import type { MonitoredRule } from '#contract';
import { Code, Text } from '../actions/text.js';
import { sourceName } from '../actions/verdicts.js';
import { count, moment, number } from '../design/format.js';
import { Badge, Card, Part } from '../design/surfaces.js';
import { Ranking } from '../overview/ranking.js';
import { Enforce } from './enforce.js';

export type SearchLink = (filters: Record<string, string>) => string;

export function RuleCard({ rule, search }: { rule: MonitoredRule; search: SearchLink }) {
  const { id, source, monitored_by, description, ask, deny, agents, agent_count, examples } = rule;
  const about =
    agent_count === 0
      ? 'It would have stopped nothing.'
      : `It would have denied ${number(deny)} and asked about ${number(ask)}, for ${count(agent_count, 'agent')}.`;
  const actions = (
    <>
      <Badge>
        <Text>{sourceName(source)}</Text>
      </Badge>
      {monitored_by === null && <Badge>No longer monitored</Badge>}
      {monitored_by === 'mode' && <Enforce source={source} rule={rule} />}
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
        {description && (id.startsWith('rule.') ? <Code>{description}</Code> : <p className="faint">{description}</p>)}
        {agent_count > 0 && (
          <div className="columns">
            <Part title="For whom">
              <Ranking
                rows={rows}
                tones={{ ask: 'ask', deny: 'deny' }}
                fold={{ after: 5, noun: 'agent', outOf: agent_count }}
              />
            </Part>
            <Part title="Latest">
              <ul className="stack tight">
                {examples.map(({ id: decision, at, text }) => (
                  <li key={decision} className="unused">
                    <Code excerpt>{text}</Code>
                    <Link className="faint" to={`/decisions/${decision}`}>
                      {moment(at)}
                    </Link>
                  </li>
                ))}
                <li>
                  <Link to={search({ would_rule: id })}>Show all</Link>
                </li>
              </ul>
            </Part>
          </div>
        )}
      </div>
    </Card>
  );
}

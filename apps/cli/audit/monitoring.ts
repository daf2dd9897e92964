/** What monitored rules would have stopped, as text. */
import { visibleLine, type MonitoredRule, type Monitoring } from '#contract';
import { erasedLines } from './reports.js';

const would = ({ ask, deny }: Monitoring['would']): string =>
  [deny > 0 && `denied ${deny}`, ask > 0 && `asked about ${ask}`].filter(Boolean).join(' and ') || 'stopped nothing';

const enforceCommand = (source: string, ...words: string[]): string =>
  [
    'gatehouse policy enforce',
    ...words,
    ...(source.startsWith('fleet:') ? ['--fleet', source.slice('fleet:'.length)] : []),
  ].join(' ');

const exampleLine = ({ at, text }: MonitoredRule['examples'][number]): string => `${at.slice(0, 19)}Z  ${text}`;

const paragraph = (heading: string, lines: readonly string[]): string =>
  [heading, ...lines.map((line) => `  ${line}`)].map(visibleLine).join('\n');

function ruleText(rule: MonitoredRule, layers: Monitoring['layers']): string {
  const { id, source, monitored_by, description, agents, agent_count, examples } = rule;
  const whom = agents.map(({ fleet, key_name, ask, deny }) => `${fleet}/${key_name} (${ask + deny})`);
  const others = agent_count > agents.length ? ` and ${agent_count - agents.length} more` : '';
  const lines = [
    description ?? [],
    agent_count > 0 ? `For ${whom.join(', ')}${others}` : [],
    examples.map(exampleLine),
    monitored_by === 'mode' ? `To enforce it: ${enforceCommand(source, id)}` : [],
    monitored_by === 'mode' && layers.some((layer) => layer === 'org' || layer === source)
      ? 'Even then it stops nothing where the whole policy is monitored.'
      : [],
    monitored_by === 'ruleset' ? 'Ruleset 2 enforces it.' : [],
    monitored_by === null ? 'It has been enforced or removed since.' : [],
  ];
  return paragraph(`${id} (${source}) would have ${would(rule)}`, lines.flat());
}

function rulesetText({ ruleset, ruleset_layers: layers, own_work: ownWork }: Monitoring): string[] {
  if (layers.length === 0) return [`Ruleset ${ruleset} is in force.`];
  const state =
    ruleset === 1
      ? 'Ruleset 1 is in force, so what ruleset 2 adds is only monitored.'
      : "Ruleset 2 is in force, but an agent's own work needs approval until the organisation switches too.";
  const commands = layers.map((layer) => `To switch: ${enforceCommand(layer, '--ruleset', '2')}`);
  const spared = `Ruleset 2 would no longer ask about ${ownWork.asks}, as the agent's own work`;
  return [
    paragraph(state, commands),
    ...(ownWork.asks > 0 ? [paragraph(spared, ownWork.examples.map(exampleLine))] : []),
  ];
}

export function monitoringText(report: Monitoring): string {
  const { from, to, decisions, shortened, erased, layers, rules, rule_count } = report;
  if (rules.length + layers.length + report.ruleset_layers.length === 0)
    return `Nothing is monitored. Ruleset ${report.ruleset} is in force. Give a rule "mode: monitor" to see what it would stop.`;
  return [
    decisions === 0
      ? `There are no decisions from ${from} to ${to}, so nothing was checked.`
      : `Of the ${decisions} decision(s) from ${from} to ${to}, what is monitored would have ${would(report.would)}.`,
    ...layers.map(
      (source) =>
        `All of the policy is only monitored (${source}). To enforce it: ${enforceCommand(source, '--layer')}`,
    ),
    ...rulesetText(report),
    ...rules.map((rule) => ruleText(rule, layers)),
    ...(rule_count > rules.length ? [`These are the first ${rules.length} of ${rule_count} rules.`] : []),
    ...erasedLines(erased),
    ...(shortened ? [`The span was too long to read at once. For what came before, ask again up to ${from}.`] : []),
  ].join('\n\n');
}

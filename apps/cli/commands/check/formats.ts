/** A report as text for a person, and as SARIF 2.1.0 for code scanning. */
import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { visibleLine } from '#contract';
import { catalogue } from '#engine';
import { plural } from '#policy';
import { version } from '../../version.js';
import { isMonitored, type LocatedFinding, type Report } from './check-scripts.js';

const maxCommandWidth = 160;

function describe(finding: LocatedFinding): string {
  const { file, line, rule, reason, text, advice } = finding;
  const verdict = isMonitored(finding) ? `monitored, would ${finding.verdict}` : finding.verdict;
  const [first = ''] = text.split('\n', 1);
  const command = first.length > maxCommandWidth || first !== text ? `${first.slice(0, maxCommandWidth)} …` : first;
  const heading = `${file}:${line}: ${verdict} [${rule}] ${reason}`;
  const below = [command, advice ? `Advice: ${advice}` : ''].filter(Boolean);
  return [heading, ...below].map(visibleLine).join('\n    ');
}

export function asText({ files, findings, monitored = [], policy }: Report): string {
  const place = ({ file, line }: LocatedFinding) => `${line}:${file}`;
  const denied = new Set(findings.filter(({ verdict }) => verdict === 'deny').map(place)).size;
  const asking = new Set(findings.map(place)).size - denied;
  const outcome =
    findings.length === 0
      ? 'nothing would ask or be denied'
      : `${plural(denied, 'line')} would be denied and ${asking} would ask`;
  const summary =
    files.length === 0
      ? 'Nothing was checked.'
      : `Checked ${plural(files.length, 'file')} against ${policy}: ${outcome}.`;
  const listed = [...findings, ...monitored].map(describe);
  const watched = new Set(monitored.map(place)).size;
  const ifEnforced = watched > 0 ? ` What is only monitored would stop ${plural(watched, 'line')}.` : '';
  return [...listed, ...(listed.length > 0 ? [''] : []), summary + ifEnforced].join('\n');
}

const uriOf = (file: string) =>
  isAbsolute(file)
    ? pathToFileURL(file).href
    : file
        .replace(/^\.[\\/]/, '')
        .split(/[\\/]/)
        .map(encodeURIComponent)
        .join('/');

function levelOf(finding: LocatedFinding): string {
  if (isMonitored(finding)) return 'note';
  return finding.verdict === 'ask' ? 'warning' : 'error';
}

export function asSarif({ findings: open, monitored = [], errors, policy }: Report): object {
  const findings = [...open, ...monitored];
  const examples = [...new Map(findings.map((finding) => [finding.rule, finding])).values()];
  const rules = examples.map((finding) => ({
    id: finding.rule,
    shortDescription: { text: catalogue.find(({ id }) => id === finding.rule)?.summary ?? finding.rule },
    defaultConfiguration: { level: levelOf(finding) },
    properties: { tags: [finding.category] },
  }));
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: rules.findIndex(({ id }) => id === finding.rule),
    level: levelOf(finding),
    // A viewer would read `[text](url)` in a command as a link.
    message: { text: finding.reason.replace(/[[\]]/g, '\\$&') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(finding.file) },
          region: { startLine: finding.line, ...(finding.text && { snippet: { text: finding.text } }) },
        },
      },
    ],
    properties: { verdict: finding.verdict, source: finding.source, ...(isMonitored(finding) && { monitored: true }) },
  }));
  const notifications = errors.map((text) => ({ level: 'error', message: { text } }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'gatehouse', version, rules } },
        invocations: [{ executionSuccessful: errors.length === 0, toolExecutionNotifications: notifications }],
        results,
        properties: { policy },
      },
    ],
  };
}

/** `gatehouse policy show` and `history`. */
import { Option, type Command } from 'commander';
import type { DecidingRule, EffectiveLayers, ListedRevision, Page } from '#contract';
import { plural } from '#policy';
import { connect } from '../../connection.js';
import { wholeNumber } from '../../options.js';
import { note, present, say, sayJson, table, wantsJson, type Columns } from '../../output.js';
import { fleetOption, layerName, layerOf } from './arguments.js';

/** A file or a pipe gets the text byte for byte. */
export function sayDocument(source: string): void {
  if (process.stdout.isTTY) say(source.trimEnd());
  else process.stdout.write(source);
}

type Entry = EffectiveLayers['rules'][number];

const origin = ({ source, file, line }: Entry): string =>
  `${source}${file ? `, ${file}` : ''}${line ? `, line ${line}` : ''}`;

const entryText = (entry: Entry): string => `"${entry.value}" in ${entry.key} (${origin(entry)})`;

const siteText = ({ site_rule: rule }: EffectiveLayers): string =>
  rule ? `Blocked by ${entryText(rule)}.` : 'No blocklist has a rule for it.';

function decidingText({ rule, would }: DecidingRule): string {
  const place = (line: NonNullable<typeof rule>) => `${entryText(line)}, in revision ${line.revision}.`;
  const decided = rule ? place(rule) : 'No line of a policy decided it.';
  return would ? `${decided}\nIf enforced: ${place(would)}` : decided;
}

function effectiveText({
  fleet,
  policy_revision: revision,
  settings,
  rules,
  shared_files: files,
  overruled,
}: EffectiveLayers): string {
  const fromFiles = files.map(({ file, source, rules: count }) => ({
    key: 'security.website_blocklist.shared_files',
    value: `${file} (${plural(count, 'rule')})`,
    source,
  }));
  // A rule's text is long, and would push every other row's origin off the screen.
  const written = rules.filter(({ key }) => key === 'rules');
  const rows: Entry[] = [...settings, ...rules.filter(({ key }) => key !== 'rules'), ...fromFiles];
  return [
    `In force for ${layerName(fleet)} at revision ${revision}:`,
    table(rows, { KEY: 'key', VALUE: 'value', FROM: origin }),
    ...(written.length > 0 ? ['', table(written, { FROM: origin, RULE: 'value' })] : []),
    ...rules.flatMap((rule) => (rule.no_effect ? `${entryText(rule)} has no effect: ${rule.no_effect}.` : [])),
    ...overruled.map(({ line, message }) => `Overruled, on line ${line} of the fleet's layer: ${message}`),
  ].join('\n');
}

interface ShowOptions {
  fleet?: string;
  effective?: boolean;
  org?: boolean;
  site?: string;
  decision?: string;
}

export function registerShow(policy: Command): void {
  policy
    .command('show')
    .description("print a layer's text, or what is in force for a fleet")
    .argument('[revision]', 'default: the one in force', wholeNumber)
    .addOption(fleetOption())
    .option('--effective', 'every setting and rule of the merged layers, with its origin')
    .addOption(new Option('--org', "what the organisation's layer alone puts in force").conflicts('fleet'))
    .option('--site <domain>', 'the rule that blocks this site, in the policy or a shared file')
    .option('--decision <id>', 'the layer, revision and line of the rule that decided this')
    .action(async (revision: number | undefined, options: ShowOptions, command: Command) => {
      const client = connect();
      const { effective, org, site, decision } = options;
      if (decision !== undefined) return present(command, await client.policy.decidingRule(decision), decidingText);
      const fleet = await layerOf(client, options.fleet);
      if (effective || org || site) {
        const inForce = await (org
          ? client.policy.effectiveForOrg(revision, site)
          : client.policy.effective(fleet ?? 'default', revision, site));
        return present(command, inForce, site ? siteText : effectiveText);
      }

      const stored = await (revision === undefined ? client.policy.get(fleet) : client.policy.revision(revision));
      if (wantsJson(command)) return sayJson(stored);
      const layer = layerName(stored.fleet);
      note(
        stored.author
          ? `Revision ${stored.revision} of ${layer}, by ${stored.author.id} at ${stored.published_at}.`
          : `No policy is published for ${layer}.`,
      );
      sayDocument(stored.source);
    });
}

const revisionColumns: Columns<ListedRevision> = {
  REVISION: 'revision',
  LAYER: ({ fleet }) => (fleet === null ? 'org' : `fleet:${fleet}`),
  PUBLISHED: 'published_at',
  AUTHOR: ({ author }) => author.id,
  RESTORES: 'restores',
  COMMENT: 'comment',
};

const historyText = ({ items, next }: Page<ListedRevision>): string =>
  table(items, revisionColumns, 'No policy has been published.') +
  (next ? '\nThere are older ones; raise --limit.' : '');

export function registerHistory(policy: Command): void {
  policy
    .command('history')
    .description('list the revisions, newest first')
    .option('--fleet <name>', "only this fleet's")
    .option('--limit <count>', 'how many', wholeNumber, 50)
    .action(async ({ fleet, limit }: { fleet?: string; limit: number }, command: Command) => {
      present(command, await connect().policy.revisions({ fleet, limit }), historyText);
    });
}

/** `gatehouse policy show` and `history`. */
import type { Command } from 'commander';
import type { EffectivePolicy } from '#contract';
import { plural } from '#policy';
import { connect } from '../../connection.js';
import { note, present, say, sayJson, table, wantsJson } from '../../output.js';
import { fleetOption, layerName, layerOf, wholeNumber } from './arguments.js';

/** A file or a pipe gets the text byte for byte. */
export function sayDocument(source: string): void {
  if (process.stdout.isTTY) say(source.trimEnd());
  else process.stdout.write(source);
}

function effectiveText({
  fleet,
  policy_revision: revision,
  settings,
  rules,
  shared_files: files,
  overruled,
}: EffectivePolicy): string {
  const fromFiles = files.map(({ file, source, rules: count }) => ({
    key: 'security.website_blocklist.shared_files',
    value: `${file} (${plural(count, 'rule')})`,
    source,
  }));
  const rows: EffectivePolicy['rules'] = [...settings, ...rules, ...fromFiles];
  const origin = ({ source, file, line }: (typeof rows)[number]) =>
    `${source}${file ? `, ${file}` : ''}${line ? `, line ${line}` : ''}`;
  return [
    `In force for the fleet ${fleet} at revision ${revision}:`,
    table(rows, { KEY: ({ key }) => key, VALUE: ({ value }) => value, FROM: origin }, ''),
    ...overruled.map(({ line, message }) => `Overruled, on line ${line} of the fleet's layer: ${message}`),
  ].join('\n');
}

export function registerShow(policy: Command): void {
  policy
    .command('show')
    .description("print a layer's text, or what is in force for a fleet")
    .argument('[revision]', 'default: the one in force', wholeNumber)
    .addOption(fleetOption())
    .option('--effective', 'every setting and rule of the merged layers, with its origin')
    .action(
      async (revision: number | undefined, options: { fleet?: string; effective?: boolean }, command: Command) => {
        const client = connect();
        const fleet = await layerOf(client, options.fleet);
        if (options.effective)
          return present(command, await client.policy.effective(fleet ?? 'default', revision), effectiveText);

        const stored = await (revision === undefined ? client.policy.get(fleet) : client.policy.revision(revision));
        if (wantsJson(command)) return sayJson(stored);
        const layer = layerName(stored.fleet);
        note(
          stored.author
            ? `Revision ${stored.revision} of ${layer}, by ${stored.author.id} at ${stored.published_at}.`
            : `No policy is published for ${layer}.`,
        );
        sayDocument(stored.source);
      },
    );
}

export function registerHistory(policy: Command): void {
  policy
    .command('history')
    .description('list the revisions, newest first')
    .option('--fleet <name>', "only this fleet's")
    .option('--limit <count>', 'how many', wholeNumber, 50)
    .action(async (query: { fleet?: string; limit: number }, command: Command) => {
      present(
        command,
        await connect().policy.revisions({ fleet: query.fleet, limit: query.limit }),
        ({ items, next }) => {
          const revisions = table(
            items,
            {
              REVISION: ({ revision }) => revision,
              LAYER: ({ fleet }) => (fleet === null ? 'org' : `fleet:${fleet}`),
              PUBLISHED: ({ published_at }) => published_at,
              AUTHOR: ({ author }) => author.id,
              COMMENT: ({ comment }) => comment,
            },
            'No policy has been published.',
          );
          return next ? `${revisions}\nThere are older ones; raise --limit.` : revisions;
        },
      );
    });
}

/** `gatehouse sessions`: which sessions there are, and the story of one. */
import type { Command } from 'commander';
import type { Client } from '#client';
import { actionText, callsOf, sessionIdOf, type SessionEntry, type SessionQuery, type SessionStory } from '#contract';
import { limitOption, withScope } from '../audit/listing.js';
import { clipped, decisionLine, discrepancyLine, factLines, moment, pairs } from '../audit/log-lines.js';
import { newest } from '../audit/tail.js';
import { connect } from '../connection.js';
import { note, present, table, wantsJson, type Columns } from '../output.js';

type Narrowing = Pick<SessionQuery, 'fleet' | 'key'>;

const columns: Columns<SessionEntry> = {
  'LAST CALL': ({ last_at }) => moment(last_at),
  AGENT: ({ fleet, agent }) => `${fleet}/${agent}`,
  ALLOW: ({ verdicts, exact }) => `${verdicts.allow}${exact ? '' : '+'}`,
  ASK: ({ verdicts }) => verdicts.ask,
  DENY: ({ verdicts }) => verdicts.deny,
  DISCREPANCIES: 'discrepancies',
  SESSION: sessionIdOf,
};

async function wholeStory({ sessions }: Client, session: string, narrowing: Narrowing): Promise<SessionStory> {
  const pageAfter = (after?: string) => sessions.get(session, { ...narrowing, after, limit: 1000 });
  const story = await pageAfter();
  while (story.next !== null) {
    const { items, unasked, next } = await pageAfter(story.next);
    story.items.push(...items);
    story.unasked.push(...unasked);
    story.next = next;
  }
  return story;
}

function storyText(story: SessionStory): string {
  const calls = callsOf([story]);
  const heading = factLines([
    ['Session', story.session],
    ['Agent', `${story.agent} (fleet ${story.fleet})`],
    ['Key', [...new Set(calls.map(({ key_name }) => key_name))].join(', ')],
    ['Owner', story.owner],
    ['For', story.requested_by],
    ['Where', pairs(story.context)],
    ['When', `${story.started_at} to ${story.last_at}`],
  ]);
  const lines = [heading, ''];
  let folder: string | undefined;
  for (const call of calls) {
    const cwd = call.action && 'cwd' in call.action ? call.action.cwd : undefined;
    if (cwd && cwd !== folder) lines.push(`In ${clipped((folder = cwd))}:`);
    if (!('verdict' in call)) lines.push(discrepancyLine(call));
    else
      lines.push(
        decisionLine(call),
        ...(call.ran_instead ?? []).map((ran) => `  Ran instead: ${clipped(actionText(ran))}`),
      );
  }
  return lines.join('\n');
}

export function register(sessions: Command): void {
  withScope(sessions.command('list', { isDefault: true }))
    .description('list the sessions that were active last')
    .option('--key <name>', 'of this key, by its name or id')
    .addOption(limitOption())
    .action(async ({ from, to, fleet, key, limit }: SessionQuery) => {
      const client = connect();
      const page = await newest(
        ({ order: _, ...paging }) => client.sessions.list({ from, to, fleet, key, ...paging }),
        limit,
      );
      present(sessions, page, ({ items }) => table(items, columns, 'No agent has named a session.'));
      if (page.next !== null && !wantsJson(sessions)) note('For older ones, raise --limit or give --until.');
    });
  sessions
    .command('show <session>')
    .description('show each action of a session in order: its verdict, who answered, and whether it ran')
    .option('--fleet <name>', 'only what one fleet did under that name')
    .option('--key <name>', 'only what this key did under that name')
    .action(async (session: string, { fleet, key }: Narrowing) => {
      present(sessions, await wholeStory(connect(), session, { fleet, key }), storyText);
    });
}

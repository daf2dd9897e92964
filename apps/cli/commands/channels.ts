/** `gatehouse channels`. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { visibleLine, type Channel, type NewChannel } from '#contract';
import { connect } from '../connection.js';
import { repeated } from '../options.js';
import { listCell, present, presentList, type Columns } from '../output.js';

type Approvers = Record<string, string>;

interface ChatOptions {
  name?: string;
  fleet?: string;
  group?: string[];
  approver: Approvers;
  botToken: string;
  signingSecret: string;
}

function addApprover(text: string, approvers: Approvers = {}): Approvers {
  const [, id, name] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!id || !name) throw new InvalidArgumentError('Expected USER_ID=NAME, such as U01234ABCDE=ann@example.com.');
  return { ...approvers, [id.trim()]: name };
}

const columns: Columns<Channel> = {
  ID: 'id',
  KIND: 'kind',
  NAME: 'name',
  FLEET: ({ fleet }) => fleet ?? 'all',
  GROUPS: ({ groups }) => listCell(groups),
  TARGET: 'target',
  STATE: 'state',
  'LAST SUCCESS': 'last_success_at',
  ERROR: ({ last_error, failing_since }) =>
    [last_error, failing_since && `Since ${failing_since}.`].filter(Boolean).join(' '),
};

export function register(channels: Command): void {
  const create = async (channel: NewChannel) =>
    present(channels, await connect().channels.create(channel), ({ id, secret, callback_url }) =>
      [
        `Created the channel ${id}.`,
        ...(secret ? [`Its signing secret is shown only now:\n${secret}`] : []),
        ...(callback_url ? [`In the Slack app, turn on Interactivity with this request URL:\n${callback_url}`] : []),
      ].join('\n'),
    );
  const add = channels.command('add').description('send approvals somewhere');
  const kind = (usage: string, description: string) =>
    add
      .command(usage)
      .description(description)
      .option('--name <name>', 'what to call it')
      .option('--fleet <name>', "only this fleet's approvals")
      .option(
        '--group <name>',
        'only approvals for this group, of which its approvers are members; repeat it for more',
        repeated,
      );
  const chat = (usage: string, description: string, tokenVariable: string) =>
    kind(usage, description)
      .requiredOption('--approver <id=name>', 'somebody who may answer; repeat it for each', addApprover)
      .addOption(new Option('--bot-token <token>', "the bot's token").env(tokenVariable).makeOptionMandatory());

  chat('slack <channel>', 'to a Slack channel, by its id', 'SLACK_BOT_TOKEN')
    .addOption(
      new Option('--signing-secret <secret>', "the app's signing secret")
        .env('SLACK_SIGNING_SECRET')
        .makeOptionMandatory(),
    )
    .action((channel: string, { name = 'slack', fleet, group, approver, botToken, signingSecret }: ChatOptions) =>
      create({
        kind: 'slack',
        name,
        fleet,
        groups: group,
        channel,
        approvers: approver,
        bot_token: botToken,
        signing_secret: signingSecret,
      }),
    );
  chat('telegram <chat>', 'to a Telegram chat, by its id', 'TELEGRAM_BOT_TOKEN').action(
    (chat_id: string, { name = 'telegram', fleet, group, approver, botToken }: ChatOptions) =>
      create({ kind: 'telegram', name, fleet, groups: group, chat_id, approvers: approver, bot_token: botToken }),
  );
  kind('webhook <url>', 'to a Standard Webhooks endpoint').action(
    (url: string, { name = 'webhook', fleet, group }: Pick<ChatOptions, 'name' | 'fleet' | 'group'>) =>
      create({ kind: 'webhook', name, fleet, groups: group, url }),
  );

  channels
    .command('list', { isDefault: true })
    .description('list the channels, with their health')
    .action(async () => {
      presentList(channels, (await connect().channels.list()).items, columns, 'Approvals are sent nowhere.');
    });
  channels
    .command('test <id>')
    .description('send a test message; exits 1 if it is not delivered')
    .action(async (id: string) => {
      const test = await connect().channels.test(id);
      present(channels, test, ({ error, channel }) =>
        [
          error === null ? 'The test was delivered.' : `The test was not delivered. ${visibleLine(error)}`,
          ...(channel.disabled
            ? [`The channel is disabled. To send it approvals again: gatehouse channels enable ${id}`]
            : []),
        ].join('\n'),
      );
      if (!test.delivered) process.exitCode = 1;
    });
  channels
    .command('enable <id>')
    .description('send approvals to a disabled channel again')
    .action(async (id: string) => {
      present(
        channels,
        await connect().channels.enable(id),
        () => `Enabled ${id}. It is sent the approvals that open from now on.`,
      );
    });
  channels
    .command('remove <id>')
    .description('remove a channel and its tokens')
    .action(async (id: string) => {
      await connect().channels.remove(id);
      present(channels, { id, removed: true }, () => `Removed ${id}.`);
    });
}

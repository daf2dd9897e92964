/** `gatehouse pair`. */
import type { Command } from 'commander';
import { allOf } from '#client';
import { connect } from '../connection.js';
import { present, table } from '../output.js';

export function register(pair: Command): void {
  pair
    .command('code', { isDefault: true })
    .description('issue a code that works once')
    .option('--fleet <name>', "for this fleet's agents alone")
    .action(async ({ fleet }: { fleet?: string }) => {
      present(pair, await connect().pairings.issueCode({ fleet }), ({ code, expires_at }) => {
        const minutes = Math.round((Date.parse(expires_at) - Date.now()) / 60_000);
        return `Pairing code: ${code}\nValid once, for ${minutes} minute(s). Have the person send it to the agent.`;
      });
    });
  pair
    .command('list')
    .description('list who is paired')
    .action(async () => {
      const items = await allOf((after) => connect().pairings.list({ after }));
      present(pair, { items, next: null }, () =>
        table(
          items,
          {
            PLATFORM: ({ platform }) => platform,
            USER: ({ user_id }) => user_id,
            FLEET: ({ fleet }) => fleet ?? 'all',
            PAIRED: ({ paired_at }) => paired_at,
          },
          'Nobody is paired.',
        ),
      );
    });
  pair
    .command('revoke <platform> <user>')
    .description("revoke a person's pairing")
    .action(async (platform: string, user_id: string) => {
      await connect().pairings.revokePerson(platform, user_id);
      present(pair, { platform, user_id, revoked: true }, () => `${user_id} on ${platform} is no longer paired.`);
    });
}

/** `gatehouse pair`. */
import type { Command } from 'commander';
import { allOf } from '#client';
import { lockedPlatform, senderAccessText, type Page, type Pairing, type PairingLockout } from '#contract';
import { connect } from '../connection.js';
import { present, presentList, type Columns } from '../output.js';

const lockoutLine = (lockout: PairingLockout) =>
  `Too many wrong codes: pairing on ${lockedPlatform(lockout)} is locked until ${lockout.until}. "gatehouse pair unlock" lifts it.`;

const lockoutsText = ({ items }: Page<PairingLockout>) => items.map(lockoutLine).join('\n') || 'Pairing is not locked.';

const columns: Columns<Pairing> = {
  PLATFORM: 'platform',
  USER: 'user_id',
  FLEET: ({ fleet }) => fleet ?? 'all',
  PAIRED: 'paired_at',
};

export function register(pair: Command): void {
  pair
    .command('code', { isDefault: true })
    .description('issue a code that works once')
    .option('--fleet <name>', "for this fleet's agents alone")
    .action(async ({ fleet }: { fleet?: string }) => {
      const { pairings } = connect();
      const lockouts = (await pairings.lockouts()).items.map(lockoutLine);
      present(pair, await pairings.issueCode({ fleet }), ({ code, expires_at }) => {
        const minutes = Math.round((Date.parse(expires_at) - Date.now()) / 60_000);
        const validity = `Valid once, for ${minutes} minute(s). Have the person send it to the agent.`;
        return [`Pairing code: ${code}`, validity, ...lockouts].join('\n');
      });
    });
  pair
    .command('list')
    .description('list who is paired')
    .action(async () => {
      const items = await allOf((after) => connect().pairings.list({ after }));
      presentList(pair, items, columns, 'Nobody is paired.');
    });
  pair
    .command('revoke <platform> <user>')
    .description("revoke a person's pairing")
    .action(async (platform: string, user_id: string) => {
      const { pairings } = connect();
      await pairings.revokePerson(platform, user_id);
      const access = await pairings.access(platform, user_id);
      present(
        pair,
        { platform, user_id, revoked: true, access },
        () => `Revoked the pairing of ${user_id} on ${platform}. ${senderAccessText(access)}`,
      );
    });
  pair
    .command('lockouts')
    .description('list the lockouts that wrong codes have caused')
    .action(async () => {
      present(pair, await connect().pairings.lockouts(), lockoutsText);
    });
  pair
    .command('unlock [platform]')
    .description("lift a platform's lockout, or all of them")
    .action(async (platform?: string) => {
      const { pairings } = connect();
      await pairings.liftLockout(platform);
      present(pair, await pairings.lockouts(), lockoutsText);
    });
}

/** `gatehouse grants`. */
import type { Command } from 'commander';
import { allOf } from '#client';
import { grantCoverage, overlapText, phraseText, type Grant } from '#contract';
import { connect } from '../connection.js';
import { present, presentList, table, type Columns } from '../output.js';

export const grantColumns: Columns<Grant> = {
  ID: 'id',
  FLEET: 'fleet',
  LASTS: ({ session, kind, expires_at }) =>
    [kind === 'session' && `session ${session ?? '(erased)'}`, expires_at && `until ${expires_at}`]
      .filter(Boolean)
      .join(', ') || 'always',
  OWNER: ({ owner, approvers = [owner], owner_revoked_at }) =>
    `${approvers.join(' and ')}${owner_revoked_at ? ' (key revoked or access ended)' : ''}`,
  'LAST USED': 'last_used_at',
  COVERS: (grant) => phraseText(grantCoverage(grant), Infinity),
};

export function register(grants: Command): void {
  grants
    .command('list', { isDefault: true })
    .description('list what "session" and "always" left standing')
    .option('--fleet <name>', 'of one fleet')
    .option('--unused', 'only those that have never been used')
    .action(async ({ fleet, unused }: { fleet?: string; unused?: true }) => {
      const items = await allOf((after) => connect().grants.list({ after, fleet, used: unused && 'never' }));
      presentList(grants, items, grantColumns, 'No grant stands.');
    });
  grants
    .command('revoke <id>')
    .description('revoke a grant, at once on every replica')
    .action(async (id: string) => {
      const client = connect();
      await client.grants.revoke(id);
      const overlaps = await allOf((after) => client.grants.overlaps(id, { after }));
      present(grants, { id, revoked: true, overlaps }, () =>
        `Revoked ${id}. ${overlapText(overlaps)}\n${table(overlaps, grantColumns)}`.trim(),
      );
    });
  grants
    .command('end-session <session>')
    .description("revoke a session's grants")
    .action(async (session: string) => {
      await connect().sessions.end(session);
      present(grants, { session, ended: true }, () => `Ended the session ${session}.`);
    });
}

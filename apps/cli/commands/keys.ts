/** `gatehouse keys`. */
import { Option, type Command } from 'commander';
import { allOf } from '#client';
import { envTypes, labelWords, readLabels, roles, type EnvType, type Grant, type Key, type Role } from '#contract';
import { connect } from '../connection.js';
import { futureTime, repeated } from '../options.js';
import { listCell, present, presentList, table, type Columns } from '../output.js';
import { grantColumns } from './grants.js';

interface KeyOptions {
  role: Role;
  fleet?: string;
  envType?: EnvType;
  unattended?: boolean;
  owner?: string;
  label?: string[];
  group?: string[];
  expires?: string;
}

function stateOf({ revoked_at, expires_at }: Key): string {
  if (revoked_at) return 'revoked';
  if (!expires_at) return 'active';
  return Date.parse(expires_at) < Date.now() ? 'expired' : `until ${expires_at}`;
}

function revocationText(id: string, ended: number, standing: Grant[]): string {
  const done = `Revoked ${id}${ended > 0 ? `, and ${ended} grant(s) that its holder gave` : ''}.`;
  if (standing.length === 0) return done;
  return [
    `${done} Its holder gave these grants, which still stand:`,
    table(standing, grantColumns),
    `To end them all: gatehouse keys revoke ${id} --end-grants`,
  ].join('\n\n');
}

const columns: Columns<Key> = {
  ID: 'id',
  NAME: 'name',
  ROLE: 'role',
  FLEET: 'fleet',
  STATE: stateOf,
  'LAST REFUSED': 'refused_at',
  OWNER: 'owner',
  LABELS: ({ labels }) => listCell(labelWords(labels)),
  GROUPS: ({ groups }) => listCell(groups),
  'ISSUED BY': 'issued_by',
};

export function register(keys: Command): void {
  keys
    .command('list', { isDefault: true })
    .description('list the keys')
    .action(async () => {
      const items = await allOf((after) => connect().keys.list({ after }));
      presentList(keys, items, columns, 'There are no keys.');
    });
  keys
    .command('create <name>')
    .description('issue a key for a person or an agent')
    .addOption(new Option('--role <role>', 'what it may do').choices(roles).default('agent'))
    .option('--fleet <name>', 'confine it to one fleet')
    .addOption(new Option('--env-type <type>', 'the most isolation that the agent may claim').choices(envTypes))
    .option('--unattended', 'nobody can answer for this agent')
    .option('--owner <name>', 'who answers for this agent; rules read it as agent.owner')
    .option('--label <name=value>', 'a label, which rules read in agent.labels; repeat it for more', repeated)
    .option('--group <name>', "a group, for a rule's approval.by; repeat it for more", repeated)
    .option('--expires <time>', 'a time, or a span such as 90d', futureTime)
    .action(async (name: string, { role, fleet, envType, unattended, owner, label, group, expires }: KeyOptions) => {
      const issued = await connect().keys.create({
        name,
        role,
        fleet,
        env_type: envType,
        unattended,
        owner,
        labels: label && readLabels(label),
        groups: group,
        expires_at: expires,
      });
      present(keys, issued, ({ id, key }) => `Issued the ${role} key ${id} to ${name}. It is shown only now:\n${key}`);
    });
  keys
    .command('revoke <id>')
    .description('revoke a key, at once on every replica')
    .option('--end-grants', 'also revoke the standing grants that its holder gave')
    .action(async (id: string, { endGrants }: { endGrants?: true }) => {
      const client = connect();
      // The key goes first, so that it can give no more. The caller's own goes last, since nothing works after it.
      const isOwn = (await client.me()).key.id === id.toLowerCase();
      if (!isOwn) await client.keys.revoke(id);
      const ended = endGrants ? (await client.grants.revokeGiven(id)).revoked : 0;
      const standing = await allOf((after) => client.grants.listGiven(id, { after }));
      if (isOwn) await client.keys.revoke(id);
      present(keys, { id, revoked: true, grants_ended: ended, grants_standing: standing }, () =>
        revocationText(id, ended, standing),
      );
    });
}

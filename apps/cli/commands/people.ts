/** `gatehouse people`: those who sign in through the organisation's provider. */
import type { Command } from 'commander';
import { allOf } from '#client';
import { hasAccess, roleText, type Person } from '#contract';
import { connect } from '../connection.js';
import { listCell, present, presentList, type Columns } from '../output.js';

const columns: Columns<Person> = {
  ID: 'id',
  NAME: 'name',
  ROLES: ({ roles }) => listCell(roles.map(roleText)),
  'LAST SIGN-IN': 'signed_in_at',
  ACCESS: (person) => (hasAccess(person) ? `until ${person.access_until}` : 'ended'),
  'OPEN SIGN-INS': ({ sign_ins }) => sign_ins.length,
  AGENTS: 'agent_keys',
  GROUPS: ({ groups }) => listCell(groups),
};

const everybody = () => allOf((after) => connect().people.list({ after, limit: 1000 }));

export function register(people: Command): void {
  people
    .command('list', { isDefault: true })
    .description('list who has signed in, with their roles')
    .action(async () => presentList(people, await everybody(), columns, 'Nobody has signed in through a provider.'));
  people
    .command('roles')
    .description('list which groups give which roles')
    .action(async () => {
      const { items } = await connect().identity.roles();
      presentList(
        people,
        items,
        { GROUP: 'group', ROLE: 'role', FLEET: ({ fleet }) => fleet ?? 'all' },
        'No group has a role.',
      );
    });
  people
    .command('end <person>')
    .description("end somebody's sign-ins and their own agents' keys, by id or name")
    .option('--end-grants', 'also revoke the standing grants that they gave')
    .action(async (named: string, { endGrants }: { endGrants?: true }) => {
      const wanted = named.trim().toLowerCase();
      const [person, ...others] = (await everybody()).filter(
        ({ id, name }) => id === wanted || name.toLowerCase() === wanted,
      );
      if (!person) throw new Error(`Nobody has signed in as "${named}". "gatehouse people" lists who has.`);
      if (others.length > 0)
        throw new Error(`Several people are named "${named}". Give the id that "gatehouse people" lists.`);
      const { id, name } = person;
      const client = connect();
      await client.people.endAccess(id);
      const grants_ended = endGrants ? (await client.people.revokeGrants(id)).revoked : 0;
      const also = grants_ended > 0 ? `, and ${grants_ended} grant(s) that they gave` : '';
      present(
        people,
        { id, ended: true, grants_ended },
        () => `Ended the access of ${name}${also}. They can sign in again until the provider stops them.`,
      );
    });
}

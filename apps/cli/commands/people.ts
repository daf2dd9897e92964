/** `gatehouse people`: those who sign in through the organisation's provider. */
import type { Command } from 'commander';
import { allOf } from '#client';
import { roleText, type Person } from '#contract';
import { connect } from '../connection.js';
import { listCell, present, presentList, type Columns } from '../output.js';

const columns: Columns<Person> = {
  ID: 'id',
  NAME: 'name',
  ROLES: ({ roles }) => listCell(roles.map(roleText)),
  'LAST SIGN-IN': 'signed_in_at',
  ACCESS: ({ access_until }) => (Date.parse(access_until) > Date.now() ? `until ${access_until}` : 'ended'),
  'SIGN-INS': ({ sign_ins }) => sign_ins.length,
  AGENTS: 'agent_keys',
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
    .action(async (named: string) => {
      const wanted = named.trim().toLowerCase();
      const found = (await everybody()).filter(({ id, name }) => id === wanted || name.toLowerCase() === wanted);
      if (found.length === 0) throw new Error(`Nobody has signed in as "${named}". "gatehouse people" lists who has.`);
      for (const { id } of found) await connect().people.endAccess(id);
      present(
        people,
        { ended: found.map(({ id }) => id) },
        () => `Ended the access of ${found[0]?.name}. They can sign in again until the provider stops them.`,
      );
    });
}

/** `gatehouse tenants`: the operator's commands. */
import type { Command } from 'commander';
import { createClient, type Client } from '#client/node';
import { connect } from '../connection.js';
import { present, presentList } from '../output.js';
import { configuredServer, defaultUrl } from '../profile.js';

function asOperator(): Client {
  const key = process.env.GATEHOUSE_OPERATOR_KEY?.trim();
  return key ? createClient({ url: configuredServer()?.url ?? defaultUrl, key }) : connect();
}

export function register(tenants: Command): void {
  tenants.addHelpText('after', '\nThese need the operator key, in GATEHOUSE_OPERATOR_KEY or GATEHOUSE_KEY.');
  tenants
    .command('list', { isDefault: true })
    .description('list the tenants')
    .action(async () => {
      const { items } = await asOperator().tenants.list();
      presentList(tenants, items, { ID: 'id', NAME: 'name', CREATED: 'created_at' }, 'There are no tenants.');
    });
  tenants
    .command('create <name>')
    .description('create a tenant, and show its admin key')
    .action(async (name: string) => {
      present(
        tenants,
        await asOperator().tenants.create(name),
        ({ id, admin_key }) => `Created ${name} (${id}). Its admin key is shown only now:\n${admin_key}`,
      );
    });
  tenants
    .command('recover <id>')
    .description('issue an admin key to a tenant that has lost its own')
    .action(async (id: string) => {
      present(
        tenants,
        await asOperator().tenants.recover(id),
        ({ key }) => `The new admin key is shown only now:\n${key}`,
      );
    });
}

/** `gatehouse tenants`: the operator's commands. */
import type { Command } from 'commander';
import type { LimitsChange, ManagedTenant } from '#contract';
import { confirmByName } from '../confirmation.js';
import { asOperator } from '../connection.js';
import { numberWhere } from '../options.js';
import { listCell, present, presentList, table, type Columns } from '../output.js';

const columns: Columns<ManagedTenant> = {
  ID: 'id',
  NAME: 'name',
  CREATED: 'created_at',
  STATE: 'state',
  LIMITS: ({ limits = {} }: Partial<ManagedTenant>) =>
    listCell(Object.entries(limits).map(([name, value]) => `${name}=${value}`)),
  REASON: ({ suspension }) => suspension?.reason,
};

const limitNumber = numberWhere((_, text) => /^[1-9]\d{0,8}$/.test(text), 'a whole number above 0, or "default"');
const limit = (text: string) => (text === 'default' ? text : limitNumber(text));

type LimitOptions = Partial<Record<'tenantRate' | 'keyRate' | 'maxFleets' | 'maxKeys', ReturnType<typeof limit>>>;

function changeOf({ tenantRate, keyRate, maxFleets, maxKeys }: LimitOptions): LimitsChange {
  const given = Object.entries({
    tenant_rate: tenantRate,
    key_rate: keyRate,
    max_fleets: maxFleets,
    max_keys: maxKeys,
  });
  if (given.every(([, value]) => value === undefined)) throw new Error('Give a limit, such as --tenant-rate 500.');
  return Object.fromEntries(given.map(([name, value]) => [name, value === 'default' ? null : value]));
}

export function register(tenants: Command): void {
  tenants.addHelpText('after', '\nThese need the operator key, in GATEHOUSE_OPERATOR_KEY or GATEHOUSE_KEY.');
  tenants
    .command('list', { isDefault: true })
    .description('list the tenants')
    .action(async () => {
      const { items } = await asOperator().tenants.list();
      presentList(tenants, items, columns, 'There are no tenants.');
    });
  tenants
    .command('show <id>')
    .description('show one tenant, also while it is being deleted')
    .action(async (id: string) => {
      present(tenants, await asOperator().tenants.get(id), (tenant) => table([tenant], columns));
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
  tenants
    .command('suspend <id>')
    .description('refuse all of its requests, and deny its pending approvals')
    .requiredOption('--reason <text>', 'for its log, and for everybody who holds one of its keys')
    .action(async (id: string, { reason }: { reason: string }) => {
      const tenant = await asOperator().tenants.suspend(id, reason);
      present(tenants, tenant, ({ name }) => `${name} is suspended: all of its requests are refused.`);
    });
  tenants
    .command('resume <id>')
    .description('lift a suspension')
    .action(async (id: string) => {
      present(tenants, await asOperator().tenants.resume(id), ({ name }) => `${name} is active.`);
    });
  tenants
    .command('limit <id>')
    .description('set limits and keep the others; the value "default" restores the installation\'s')
    .option('--tenant-rate <n>', 'requests a second on each replica, of all its keys together', limit)
    .option('--key-rate <n>', 'requests a second on each replica, of one key', limit)
    .option('--max-fleets <n>', 'fleets that are not closed', limit)
    .option('--max-keys <n>', 'issued keys that work', limit)
    .action(async (id: string, options: LimitOptions) => {
      present(tenants, await asOperator().tenants.limit(id, changeOf(options)), (tenant) => table([tenant], columns));
    });
  tenants
    .command('delete <id>')
    .description('delete a tenant, with its log and everything else that it stored')
    .option('--yes', 'without asking for its name')
    .action(async (id: string, { yes }: { yes?: boolean }) => {
      const client = asOperator();
      const { name } = await client.tenants.get(id);
      if (!yes) await confirmByName(name, `This deletes the tenant ${name} with its whole log, and cannot be undone.`);
      await client.tenants.delete(id);
      present(
        tenants,
        { id, name, state: 'deleting' },
        () =>
          `The keys of ${name} have stopped, and a worker is removing what it stored.\n` +
          `"gatehouse tenants show ${id}" finds it until that is done.`,
      );
    });
}

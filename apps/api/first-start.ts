/** An empty embedded store gets a tenant and two keys, so that a newcomer can ask at once. */
import type { INestApplicationContext } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { CreateTenant, IssueKey, ListTenants, operatorActor } from '#tenancy';

export interface FirstKeys {
  readonly admin_key: string;
  readonly agent_key: string;
}

export async function createFirstTenant(app: INestApplicationContext): Promise<FirstKeys | undefined> {
  if ((await app.get(QueryBus).execute(new ListTenants())).items.length > 0) return undefined;
  const commands = app.get(CommandBus);
  const { id, admin_key } = await commands.execute(new CreateTenant('default'));
  const agent = await commands.execute(
    new IssueKey({ tenantId: id, actor: operatorActor, fleet: null }, { name: 'agent', role: 'agent' }),
  );
  return { admin_key, agent_key: agent.key };
}

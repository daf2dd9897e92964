/** What the operator does: creating and listing tenants, and letting one back in that has lost its admin keys. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import type { CreatedTenant, IssuedKey, ManagedTenant, Page } from '#contract';
import { maskText } from '#engine';
import { latestRuleset } from '#policy';
import { Database, EventLog, newId, type LogTransaction } from '#platform';
import { defaultFleet, operatorActor } from './caller.js';
import { fleetCreated, tenantCreated } from './events.js';
import { issueKey } from './keys.js';
import { findManagedTenants } from './repository.js';
import { noSuchTenant, requireLivingTenant } from './standing.js';

const issueAdminKey = (tx: LogTransaction) =>
  issueKey(tx, { tenantId: tx.tenantId, actor: operatorActor, fleet: null }, { name: 'admin', role: 'admin' });

export class CreateTenant extends Command<CreatedTenant> {
  constructor(readonly name: string) {
    super();
  }
}

@CommandHandler(CreateTenant)
export class CreateTenantHandler implements ICommandHandler<CreateTenant> {
  constructor(private readonly log: EventLog) {}

  execute(command: CreateTenant): Promise<CreatedTenant> {
    const id = newId();
    const name = maskText(command.name);
    return this.log.begin(id, async (tx) => {
      await tx.append(
        operatorActor,
        tenantCreated({ name, ruleset: latestRuleset }, id),
        fleetCreated({ fleet: defaultFleet }),
      );
      const { created_at } = await tx.db.selectFrom('tenants').select('created_at').executeTakeFirstOrThrow();
      return { id, name, created_at: created_at.toISOString(), admin_key: (await issueAdminKey(tx)).key };
    });
  }
}

export class RecoverTenant extends Command<IssuedKey> {
  constructor(readonly tenantId: string) {
    super();
  }
}

@CommandHandler(RecoverTenant)
export class RecoverTenantHandler implements ICommandHandler<RecoverTenant> {
  constructor(
    private readonly log: EventLog,
    private readonly database: Database,
  ) {}

  async execute({ tenantId }: RecoverTenant): Promise<IssuedKey> {
    await this.database.tenant(tenantId, requireLivingTenant);
    return this.log.transact(tenantId, issueAdminKey);
  }
}

export class ListTenants extends Query<Page<ManagedTenant>> {}

@QueryHandler(ListTenants)
export class ListTenantsHandler implements IQueryHandler<ListTenants> {
  constructor(private readonly database: Database) {}

  async execute(): Promise<Page<ManagedTenant>> {
    const all = await this.database.directory(findManagedTenants);
    return { items: all.filter(({ state }) => state !== 'deleting'), next: null };
  }
}

/** Also one that is being deleted, until the last of its rows is gone. */
export class GetTenant extends Query<ManagedTenant> {
  constructor(readonly tenantId: string) {
    super();
  }
}

@QueryHandler(GetTenant)
export class GetTenantHandler implements IQueryHandler<GetTenant> {
  constructor(private readonly database: Database) {}

  async execute({ tenantId }: GetTenant): Promise<ManagedTenant> {
    const [tenant] = await this.database.tenant(tenantId, findManagedTenants);
    if (!tenant) throw noSuchTenant();
    return tenant;
  }
}

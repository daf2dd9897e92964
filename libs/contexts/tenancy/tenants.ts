/** What the operator does: creating and listing tenants, and letting one back in that has lost its admin keys. */
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, type CreatedTenant, type IssuedKey, type Page, type Tenant } from '#contract';
import { maskText } from '#engine';
import { latestRuleset } from '#policy';
import { Database, EventLog, newId, type LogTransaction } from '#platform';
import { defaultFleet, operatorActor } from './caller.js';
import { fleetCreated, tenantCreated } from './events.js';
import { issueKey } from './keys.js';
import { findTenants } from './repository.js';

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
    const [tenant] = await this.database.tenant(tenantId, findTenants);
    if (!tenant) throw new Refusal('not-found', 'There is no such tenant.');
    return this.log.transact(tenantId, issueAdminKey);
  }
}

export class ListTenants extends Query<Page<Tenant>> {}

@QueryHandler(ListTenants)
export class ListTenantsHandler implements IQueryHandler<ListTenants> {
  constructor(private readonly database: Database) {}

  async execute(): Promise<Page<Tenant>> {
    return { items: await this.database.directory(findTenants), next: null };
  }
}

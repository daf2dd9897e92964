/** The operator suspends a tenant, resumes it, and sets its limits. Each changes the epoch, and so holds on every replica. */
import { isDeepStrictEqual } from 'node:util';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { LimitsChange, ManagedTenant } from '#contract';
import { maskText } from '#engine';
import { Database, EventLog, type NewEvent } from '#platform';
import { operatorActor } from './caller.js';
import { limitsChanged, tenantResumed, tenantSuspended } from './events.js';
import { requireLivingTenant } from './standing.js';

type Change = { type: 'suspend'; reason: string } | { type: 'resume' } | { type: 'limit'; limits: LimitsChange };

/** None if the tenant is as it is wanted, so that a repeat is harmless. */
function eventsOf(change: Change, tenant: ManagedTenant): NewEvent[] {
  switch (change.type) {
    case 'suspend': {
      const reason = maskText(change.reason);
      return reason === tenant.suspension?.reason ? [] : [tenantSuspended({ reason })];
    }
    case 'resume':
      return tenant.suspension ? [tenantResumed({})] : [];
    case 'limit': {
      const merged = Object.entries({ ...tenant.limits, ...change.limits });
      const limits = Object.fromEntries(merged.filter(([, value]) => value !== null));
      return isDeepStrictEqual(limits, tenant.limits) ? [] : [limitsChanged({ limits })];
    }
  }
}

export class ChangeTenant extends Command<ManagedTenant> {
  constructor(
    readonly tenantId: string,
    readonly change: Change,
  ) {
    super();
  }
}

@CommandHandler(ChangeTenant)
export class ChangeTenantHandler implements ICommandHandler<ChangeTenant> {
  constructor(
    private readonly log: EventLog,
    private readonly database: Database,
  ) {}

  async execute({ tenantId, change }: ChangeTenant): Promise<ManagedTenant> {
    await this.database.tenant(tenantId, requireLivingTenant);
    return this.log.transact(tenantId, async (tx) => {
      await tx.append(operatorActor, ...eventsOf(change, await requireLivingTenant(tx.db)));
      return requireLivingTenant(tx.db);
    });
  }
}

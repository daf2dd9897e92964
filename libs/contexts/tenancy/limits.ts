/** A tenant's limits: counting against them, and showing them to its admins. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { Refusal, type LimitsInForce } from '#contract';
import { Database, type Db, type LogTransaction } from '#platform';
import { Settings } from '#settings';
import { requireFleetAccess } from './caller.js';
import { CallerQuery } from './messages.js';
import { isIssued, works } from './repository.js';
import { requireLivingTenant } from './standing.js';

const count = sql<number>`count(*)`.as('count');

const counted = {
  fleets: (db: Db) => db.selectFrom('fleets').select(count).where('closed_at', 'is', null).executeTakeFirstOrThrow(),
  keys: (db: Db) =>
    db.selectFrom('keys').select(count).where(isIssued).where(works(new Date())).executeTakeFirstOrThrow(),
};

const remedies = { fleets: 'Close one', keys: 'Revoke one' };

/** Call it after adding one, in the same transaction, which a refusal rolls back. */
export async function refuseOverLimit({ db }: LogTransaction, kind: keyof typeof counted): Promise<void> {
  const most = (await requireLivingTenant(db)).limits[`max_${kind}`];
  if (most === undefined || (await counted[kind](db)).count <= most) return;
  throw new Refusal(
    'conflict',
    `This tenant's limit on ${kind} is ${most}. ${remedies[kind]}, or ask the operator to raise the limit.`,
  );
}

export class GetLimits extends CallerQuery<LimitsInForce> {}

@QueryHandler(GetLimits)
export class GetLimitsHandler implements IQueryHandler<GetLimits> {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  execute({ caller }: GetLimits): Promise<LimitsInForce> {
    requireFleetAccess(caller, null);
    const { tenant, key } = this.settings.rateLimits;
    return this.database.tenant(caller.tenantId, async (db) => ({
      tenant_rate: tenant,
      key_rate: key,
      max_fleets: null,
      max_keys: null,
      ...(await requireLivingTenant(db)).limits,
      fleets: (await counted.fleets(db)).count,
      keys: (await counted.keys(db)).count,
    }));
  }
}

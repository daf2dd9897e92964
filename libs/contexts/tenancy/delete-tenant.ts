/** Deleting a tenant: one event ends its keys, and a job then removes everything that it stored. */
import { Injectable } from '@nestjs/common';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Database, EventLog, Jobs, removeAllJobs, TenantRemoval, type JobRun } from '#platform';
import { Telemetry } from '#telemetry';
import { operatorActor } from './caller.js';
import { tenantDeleted } from './events.js';
import { deletionJob } from './projection.js';
import { findManagedTenants } from './repository.js';
import { findLivingTenant, noSuchTenant } from './standing.js';

export class DeleteTenant extends Command<void> {
  constructor(readonly tenantId: string) {
    super();
  }
}

@CommandHandler(DeleteTenant)
export class DeleteTenantHandler implements ICommandHandler<DeleteTenant> {
  constructor(
    private readonly log: EventLog,
    private readonly database: Database,
  ) {}

  async execute({ tenantId }: DeleteTenant): Promise<void> {
    const [tenant] = await this.database.tenant(tenantId, findManagedTenants);
    if (!tenant) throw noSuchTenant();
    if (tenant.state === 'deleting') return;
    try {
      await this.log.transact(tenantId, async (tx) => {
        if (await findLivingTenant(tx.db)) await tx.append(operatorActor, tenantDeleted({}));
      });
    } catch (error) {
      // The job of another request to delete it may have removed the head meanwhile.
      if (await this.database.tenant(tenantId, findLivingTenant)) throw error;
    }
  }
}

@Injectable()
export class TenantDeletion {
  constructor(
    private readonly database: Database,
    private readonly removal: TenantRemoval,
    private readonly telemetry: Telemetry,
    jobs: Jobs,
  ) {
    jobs.define({ name: deletionJob, run: (job) => this.run(job) });
  }

  async isDeleted(tenantId: string): Promise<boolean> {
    return !(await this.database.tenant(tenantId, findLivingTenant));
  }

  private async run(job: JobRun): Promise<void> {
    const { tenantId } = job;
    // Waits for the transactions that called `holdTenant` before the deletion was recorded.
    await this.database.tenant(tenantId, (db) => db.selectFrom('tenants').select('name').forUpdate().execute());
    await this.removal.run(job, ['tenants']);
    await this.database.tenant(tenantId, async (db) => {
      await db.deleteFrom('tenants').execute();
      await removeAllJobs(db);
    });
    this.telemetry.logger.info({ tenant: tenantId }, 'deleted a tenant, with everything that it stored');
  }
}

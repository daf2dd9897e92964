/** A rollback publishes an earlier revision's text again, as a new revision that passes the same checks. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type Publication, type Rollback } from '#contract';
import { Database } from '#platform';
import type { Caller } from '#tenancy';
import { Publisher } from './publish.js';
import { latestRevision } from './repository.js';
import { Revisions } from './revisions.js';

export class RollBackPolicy extends Command<Publication> {
  constructor(
    readonly caller: Caller,
    readonly rollback: Rollback,
    readonly ifMatch?: string,
  ) {
    super();
  }
}

@CommandHandler(RollBackPolicy)
export class RollBackPolicyHandler implements ICommandHandler<RollBackPolicy> {
  constructor(
    private readonly database: Database,
    private readonly revisions: Revisions,
    private readonly publisher: Publisher,
  ) {}

  async execute({ caller, rollback, ifMatch }: RollBackPolicy): Promise<Publication> {
    const fleet = await this.revisions.layerMeant(caller, rollback.fleet, rollback.revision);
    const { inForce, previous } = await this.database.tenant(caller.tenantId, async (db) => {
      const inForce = await latestRevision(db, fleet);
      return { inForce, previous: await latestRevision(db, fleet, inForce) };
    });
    if (rollback.revision === undefined && previous === 0) {
      throw new Refusal(
        'conflict',
        'This layer has no earlier revision. To remove its policy, roll back to revision 0.',
      );
    }
    const restores = rollback.revision ?? previous;
    const { source, files } = await this.revisions.read(caller, fleet, restores);
    const comment = rollback.comment ?? `Roll back to revision ${restores}`;
    // "The one before" was worked out from what is in force, which must not change meanwhile.
    const terms = { restores, ifMatch: ifMatch ?? (rollback.revision === undefined ? `"${inForce}"` : undefined) };
    return this.publisher.publish(caller, fleet, { source, files, comment }, terms);
  }
}

/** Publishing one layer of a tenant's policy. */
import { hash } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal } from '#contract';
import { compileLayer, type PolicyDocument } from '#policy';
import { EventLog } from '#store';
import { requireReach, type Caller } from '#tenancy';
import { policyPublished } from './events.js';
import { currentRevisions, originOf } from './repository.js';

export class PublishPolicy extends Command<{ revision: number }> {
  constructor(readonly caller: Caller, readonly fleet: string | null, readonly document: PolicyDocument) { super(); }
}

@CommandHandler(PublishPolicy)
export class PublishPolicyHandler implements ICommandHandler<PublishPolicy> {
  constructor(private readonly log: EventLog) {}

  async execute({ caller, fleet, document }: PublishPolicy): Promise<{ revision: number }> {
    requireReach(caller, fleet);
    const compiled = compileLayer(document, originOf(fleet));
    if (!compiled.ok) throw new Refusal('unprocessable', 'The policy was refused, and nothing has changed.', { errors: compiled.errors });
    const digest = hash('sha256', JSON.stringify(document));
    return this.log.transact(caller.tenantId, async (tx) => {
      const revision = Math.max(0, ...(await currentRevisions(tx.db)).map((each) => each.revision)) + 1;
      await tx.append(caller.actor, policyPublished({ revision, fleet, document, digest }));
      return { revision };
    });
  }
}

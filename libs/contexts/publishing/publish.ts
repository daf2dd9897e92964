/** Publishing a layer, and its dry run. */
import { Injectable } from '@nestjs/common';
import { Command, CommandHandler, Query, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { Refusal, type NewPolicy, type PolicyDraft, type Publication, type Validation } from '#contract';
import type { CompiledLayer } from '#policy';
import { IdempotencyStore, type LogTransaction, type RecordedEvent } from '#platform';
import type { Caller } from '#tenancy';
import { runnable } from './active-policies.js';
import { digestOf, Documents, isSameDocument } from './documents.js';
import { Drafts, readState, refusalOf } from './drafts.js';
import { policyPublished, type PublishedPolicy } from './events.js';
import { Layers } from './layers.js';
import { findRevision, originOf, toRevision } from './repository.js';
import { validationHolds, requireMatch, type PolicyState } from './revising.js';

/** How often a draft is validated afresh because another layer changed meanwhile. */
const maxValidations = 20;

interface PublicationTerms extends Pick<PublishedPolicy, 'restores' | 'suggestions'> {
  /** The header's value: a revision since which the layer must not have changed. */
  readonly ifMatch?: string;
}

/** The answer to a retry. Warnings are not kept. */
function publishedBy(first: RecordedEvent): Publication {
  if (!policyPublished.is(first)) throw new Error(`A publication cannot have begun with ${first.type}.`);
  return { ...toRevision(first), warnings: [] };
}

@Injectable()
export class Publisher {
  constructor(
    private readonly attempts: IdempotencyStore,
    private readonly drafts: Drafts,
    private readonly documents: Documents,
    private readonly layers: Layers,
  ) {}

  /** A retry can be refused for what its own first attempt did, which is then its answer. */
  async publish(
    caller: Caller,
    fleet: string | null,
    policy: NewPolicy,
    terms: PublicationTerms = {},
  ): Promise<Publication> {
    try {
      return await this.validateAndCommit(caller, fleet, policy, terms);
    } catch (error) {
      const first = error instanceof Refusal && (await this.attempts.firstEvent(caller));
      if (!first) throw error;
      return publishedBy(first);
    }
  }

  /** The slow work is done before the tenant's log is locked, and checked to still hold once it is. */
  private async validateAndCommit(
    caller: Caller,
    fleet: string | null,
    policy: NewPolicy,
    { ifMatch, ...origins }: PublicationTerms,
  ): Promise<Publication> {
    requireMatch(await this.drafts.state(caller, fleet), fleet, ifMatch);
    const compiled = await this.drafts.compile(caller, fleet, policy);

    for (let attempt = 0; attempt < maxValidations; attempt++) {
      const state = await this.drafts.state(caller, fleet);
      requireMatch(state, fleet, ifMatch);
      const validated = await this.drafts.validate(caller, fleet, compiled, state, origins.restores !== undefined);
      if (!validated.ok) throw refusalOf(validated);
      const comment = policy.comment ? await this.masked(caller, fleet, state, validated.layer, policy.comment) : null;
      const document = await this.documents.store(caller, fleet, policy);
      const { evidence, warnings } = validated;

      const commit = async (tx: LogTransaction): Promise<Publication | undefined> => {
        const now = await readState(tx.db);
        requireMatch(now, fleet, ifMatch);
        const head = now.heads.layers.get(originOf(fleet));
        const inForce = head && (await findRevision(tx.db, head.revision));
        // A rollback is recorded even if the text is the same, but only once.
        const isNewRollback = origins.restores !== undefined && origins.restores !== inForce?.about.restores;
        if (inForce && !isNewRollback && isSameDocument(inForce.document, document))
          return { ...inForce.about, evidence, warnings, unchanged: true };
        if (!validationHolds(state, now, fleet)) return undefined;
        const data = { revision: now.heads.revision + 1, fleet, ...document, comment, evidence, ...origins };
        const event = (await tx.append(caller.actor, policyPublished(data))).find((each) => policyPublished.is(each));
        return event && { ...toRevision(event), warnings };
      };
      const published = await this.attempts.transact(caller, commit, publishedBy);
      if (!published) continue;
      this.layers.remember(caller.tenantId, digestOf(document), validated.layer, validated.packed);
      return published;
    }
    throw new Refusal('conflict', 'Other layers keep changing while this one is validated. Publish it again.');
  }

  /** By the policy that is about to be in force, whose own patterns may be what the comment is about. */
  private async masked(
    { tenantId }: Caller,
    fleet: string | null,
    { heads }: PolicyState,
    layer: CompiledLayer,
    text: string,
  ): Promise<string> {
    const [org] = fleet === null ? [layer] : await this.layers.of(tenantId, heads, null);
    const { policy } = await runnable(org, fleet === null ? undefined : layer);
    return policy.guards.masker.mask(text);
  }
}

export class PublishPolicy extends Command<Publication> {
  constructor(
    readonly caller: Caller,
    readonly fleet: string | null,
    readonly policy: NewPolicy,
    readonly terms?: PublicationTerms,
  ) {
    super();
  }
}

@CommandHandler(PublishPolicy)
export class PublishPolicyHandler implements ICommandHandler<PublishPolicy> {
  constructor(private readonly publisher: Publisher) {}

  execute({ caller, fleet, policy, terms }: PublishPolicy): Promise<Publication> {
    return this.publisher.publish(caller, fleet, policy, terms);
  }
}

export class ValidatePolicy extends Query<Validation> {
  constructor(
    readonly caller: Caller,
    readonly draft: PolicyDraft,
  ) {
    super();
  }
}

@QueryHandler(ValidatePolicy)
export class ValidatePolicyHandler implements IQueryHandler<ValidatePolicy> {
  constructor(private readonly drafts: Drafts) {}

  async execute({ caller, draft }: ValidatePolicy): Promise<Validation> {
    const result = await this.drafts.check(caller, draft.fleet ?? caller.fleet, draft);
    const { warnings } = result;
    return result.ok
      ? { valid: true, errors: [], warnings, evidence: result.evidence }
      : { valid: false, errors: result.errors, warnings };
  }
}

/** Publishing layers, one or several: all of them take effect in one commit, or none does. */
import { Injectable } from '@nestjs/common';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, type LayersPublication, type NewLayers, type NewPolicy, type Publication } from '#contract';
import { Database, IdempotencyStore, type Db, type LogTransaction, type RecordedEvent } from '#platform';
import type { Caller } from '#tenancy';
import { runnable } from './active-policies.js';
import { digestOf, Documents, isSameDocument } from './documents.js';
import { Drafts, draftsOf, readState, refusalOf, type Draft, type ValidDraft } from './drafts.js';
import { policyPublished, type PublishedPolicy, type StoredDocument } from './events.js';
import { Layers } from './layers.js';
import { findLayerHeads, findRevision, originOf, toRevision, type LayerHeads } from './repository.js';
import { validationHolds, requireMatch, type PolicyState } from './revising.js';

/** How often drafts are validated afresh because another layer changed meanwhile. */
const maxValidations = 20;

interface PublicationTerms extends Pick<PublishedPolicy, 'restores' | 'suggestions'> {
  /** The header's value: a revision since which the layers must not have changed. */
  readonly ifMatch?: string;
  readonly comment?: string;
}

type StoredDraft = ValidDraft & { readonly document: StoredDocument };

async function findInForce(db: Db, { layers }: LayerHeads, fleet: string | null) {
  const head = layers.get(originOf(fleet));
  return head && findRevision(db, head.revision);
}

/** The answer to a retry. Warnings are not kept. */
async function publishedBy(first: RecordedEvent, db: Db, drafts: readonly Draft[]): Promise<Publication[]> {
  if (!policyPublished.is(first)) throw new Error(`A publication cannot have begun with ${first.type}.`);
  const { revision, last_of_change: last = revision } = first.data;
  const heads = await findLayerHeads(db, last);
  const published: Publication[] = [];
  for (const { fleet } of drafts) {
    const about = (await findInForce(db, heads, fleet))?.about;
    if (about) published.push({ ...about, warnings: [], unchanged: about.revision < revision || undefined });
  }
  return published;
}

/** Under the log's lock. Undefined if something that the drafts were validated with has changed since `state`. */
async function commit(
  tx: LogTransaction,
  { actor }: Caller,
  drafts: readonly StoredDraft[],
  state: PolicyState,
  { ifMatch, comment, ...origins }: PublicationTerms,
): Promise<Publication[] | undefined> {
  const now = await readState(tx.db);
  const answers = new Map<string | null, Omit<Publication, 'warnings'>>();
  for (const { fleet, document, evidence } of drafts) {
    requireMatch(now, fleet, ifMatch);
    const inForce = await findInForce(tx.db, now.heads, fleet);
    // A rollback is recorded even if the text is the same, but only once.
    const isNewRollback = origins.restores !== undefined && origins.restores !== inForce?.about.restores;
    if (inForce && !isNewRollback && isSameDocument(inForce.document, document))
      answers.set(fleet, { ...inForce.about, evidence, unchanged: true });
  }

  const changed = drafts.filter(({ fleet }) => !answers.has(fleet));
  const fleets = drafts.map(({ fleet }) => fleet);
  if (changed.length > 0 && !validationHolds(state, now, fleets)) return undefined;
  const last = changed.length > 1 ? now.heads.revision + changed.length : undefined;
  const events = changed.map(({ fleet, document, evidence }, index) =>
    policyPublished({
      revision: now.heads.revision + index + 1,
      fleet,
      ...document,
      comment: comment || null,
      evidence,
      last_of_change: last,
      ...origins,
    }),
  );
  for (const event of await tx.append(actor, ...events))
    if (policyPublished.is(event)) answers.set(event.data.fleet, toRevision(event));
  return drafts.flatMap(({ fleet, warnings }) => {
    const answer = answers.get(fleet);
    return answer ? { ...answer, warnings } : [];
  });
}

@Injectable()
export class Publisher {
  constructor(
    private readonly database: Database,
    private readonly attempts: IdempotencyStore,
    private readonly drafts: Drafts,
    private readonly documents: Documents,
    private readonly layers: Layers,
  ) {}

  async publish(
    caller: Caller,
    fleet: string | null,
    { comment, ...document }: NewPolicy,
    terms: Omit<PublicationTerms, 'comment'> = {},
  ): Promise<Publication> {
    const [published] = await this.publishTogether(caller, [{ ...document, fleet }], { ...terms, comment });
    if (!published) throw new Error('A publication gave no answer for its layer.');
    return published;
  }

  /** A retry can be refused for what its own first attempt did, which is then its answer. */
  async publishTogether(caller: Caller, drafts: readonly Draft[], terms: PublicationTerms): Promise<Publication[]> {
    try {
      return await this.validateAndCommit(caller, drafts, terms);
    } catch (error) {
      if (!(error instanceof Refusal && (await this.attempts.firstEvent(caller)))) throw error;
      // Under the lock, since a mere read may see a commit that no standby has.
      return this.attempts.transact(
        caller,
        () => Promise.reject(error),
        (first, db) => publishedBy(first, db, drafts),
      );
    }
  }

  /** The slow work is done before the tenant's log is locked, and checked to still hold once it is. */
  private async validateAndCommit(
    caller: Caller,
    drafts: readonly Draft[],
    terms: PublicationTerms,
  ): Promise<Publication[]> {
    const matchingState = async () => {
      const state = await this.drafts.state(caller, drafts);
      for (const { fleet } of drafts) requireMatch(state, fleet, terms.ifMatch);
      return state;
    };
    await matchingState();
    const compiled = await this.drafts.compile(caller, drafts);

    for (let attempt = 0; attempt < maxValidations; attempt++) {
      const state = await matchingState();
      const validated = await this.drafts.validate(caller, compiled, state, terms.restores !== undefined);
      if (!validated.ok) throw refusalOf(validated);
      const comment = terms.comment && (await this.masked(caller, state, validated.drafts, terms.comment));
      const stored: StoredDraft[] = [];
      for (const draft of validated.drafts) stored.push({ ...draft, document: await this.store(caller, state, draft) });

      const published = await this.attempts.transact(
        caller,
        (tx) => commit(tx, caller, stored, state, { ...terms, comment }),
        (first, db) => publishedBy(first, db, drafts),
      );
      if (!published) continue;
      for (const { document, layer, packed } of stored)
        this.layers.remember(caller.tenantId, digestOf(document), layer, packed);
      return published;
    }
    throw new Refusal('conflict', 'Other layers keep changing while this one is validated. Publish it again.');
  }

  /** A copy of what is in force adds nothing to the log, even if its files have other line endings. */
  private async store(caller: Caller, { heads }: PolicyState, draft: Draft): Promise<StoredDocument> {
    const inForce = await this.database.tenant(caller.tenantId, (db) => findInForce(db, heads, draft.fleet));
    return inForce && (await this.documents.isCopyOf(caller.tenantId, inForce.document, draft))
      ? inForce.document
      : this.documents.store(caller, draft.fleet, draft);
  }

  /** By the policies that are about to be in force, whose own patterns may be what the comment is about. */
  private async masked(
    { tenantId }: Caller,
    { heads }: PolicyState,
    drafts: readonly ValidDraft[],
    comment: string,
  ): Promise<string> {
    const org = drafts.find(({ fleet }) => fleet === null)?.layer ?? (await this.layers.of(tenantId, heads, null))[0];
    let text = comment;
    for (const { fleet, layer } of drafts) {
      const { policy } = await runnable(heads.defaultRuleset, org, fleet === null ? undefined : layer);
      text = policy.guards.masker.mask(text);
    }
    return text;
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

export class PublishLayers extends Command<LayersPublication> {
  constructor(
    readonly caller: Caller,
    readonly change: NewLayers,
    readonly ifMatch?: string,
  ) {
    super();
  }
}

@CommandHandler(PublishLayers)
export class PublishLayersHandler implements ICommandHandler<PublishLayers> {
  constructor(private readonly publisher: Publisher) {}

  async execute({ caller, change, ifMatch }: PublishLayers): Promise<LayersPublication> {
    const layers = await this.publisher.publishTogether(caller, draftsOf(change), { ifMatch, comment: change.comment });
    return {
      revision: Math.max(...layers.map(({ revision }) => revision)),
      unchanged: layers.every(({ unchanged }) => unchanged),
      layers,
    };
  }
}

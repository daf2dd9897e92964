/** Erasing one decision by name, as for a secret that masking missed. */
import { Command, CommandHandler, QueryHandler, type ICommandHandler, type IQueryHandler } from '@nestjs/cqrs';
import { countGrantsGivenWith, findOutcomes } from '#approvals';
import { Refusal, type ErasedDecision, type ErasurePreview, type NewErasure } from '#contract';
import { decisionMade, Fingerprints, type DecisionRecord } from '#decisions';
import { ActivePolicies } from '#publishing';
import { Database, EventLog, readHead, type Db } from '#platform';
import { SessionNotes } from '#sessions';
import { QueryById, requireNotSeparated, type Caller } from '#tenancy';
import { findDecision, toErased } from '../decisions/get-decision.js';
import { withdrawnWith } from '../exports/repository.js';
import { among } from '../log/span.js';
import { erase, eventsOf } from './erasures.js';

async function pendingApprovalId(db: Db, { approval }: DecisionRecord): Promise<string | null> {
  const outcome = approval && (await findOutcomes(db, [approval.id])).get(approval.id);
  return outcome?.status === 'pending' ? outcome.id : null;
}

export class PreviewErasure extends QueryById<ErasurePreview> {}

@QueryHandler(PreviewErasure)
export class PreviewErasureHandler implements IQueryHandler<PreviewErasure> {
  constructor(private readonly database: Database) {}

  execute({ caller, id }: PreviewErasure): Promise<ErasurePreview> {
    return this.database.tenant(caller.tenantId, async (db) => {
      const { event } = await findDecision(db, caller, id);
      if (!decisionMade.is(event)) return { events: 0, pending_approval_id: null, grants: 0, withdraws: [] };
      const { approval } = event.data;
      return {
        events: (await eventsOf(db, [event.seq])).seqs.length,
        pending_approval_id: await pendingApprovalId(db, event.data),
        grants: approval ? await countGrantsGivenWith(db, approval.id) : 0,
        withdraws: await withdrawnWith(db, among([event.seq], 'decisions.seq'), caller.fleet),
      };
    });
  }
}

export class EraseDecision extends Command<ErasedDecision> {
  constructor(
    readonly caller: Caller,
    readonly erasure: NewErasure,
  ) {
    super();
  }
}

@CommandHandler(EraseDecision)
export class EraseDecisionHandler implements ICommandHandler<EraseDecision> {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly policies: ActivePolicies,
    private readonly fingerprints: Fingerprints,
    private readonly sessions: SessionNotes,
  ) {}

  /** Erasing a decision again changes nothing, and answers the same. */
  async execute({ caller, erasure: { decision_id, reason: given } }: EraseDecision): Promise<ErasedDecision> {
    const reason = given && (await this.masked(caller, decision_id, given));
    return this.log.transact(caller.tenantId, async (tx) => {
      await requireNotSeparated(tx.db, caller, 'erase');
      const { event } = await findDecision(tx.db, caller, decision_id);
      if (decisionMade.is(event)) {
        const waiting = await pendingApprovalId(tx.db, event.data);
        if (waiting)
          throw new Refusal(
            'conflict',
            `This decision's approval ${waiting} is still pending. Answer it, then erase the decision.`,
          );
        await erase(tx, caller.actor, [event.seq], {
          cause: 'request',
          decision_id: event.id,
          ...this.callOf(caller.tenantId, event.data),
          fleet: event.data.fleet,
          reason,
        });
      }
      return toErased(tx.db, event);
    });
  }

  private callOf(tenantId: string, { request: { call_id, session }, call_digest, session_digest }: DecisionRecord) {
    if (!call_id) return {};
    return {
      call_digest: call_digest ?? this.fingerprints.ofId(tenantId, call_id),
      session_digest: session_digest ?? (session && this.sessions.digestOf(tenantId, session)),
    };
  }

  private async masked(caller: Caller, id: string, text: string): Promise<string> {
    const { event } = await this.database.tenant(caller.tenantId, (db) => findDecision(db, caller, id));
    const { epoch } = await this.database.tenant(caller.tenantId, readHead);
    const { policy } = await this.policies.of(caller.tenantId, decisionMade.is(event) ? event.data.fleet : null, epoch);
    return policy.guards.masker.mask(text);
  }
}

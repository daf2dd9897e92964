/** One decision from its request to its outcome, or the erasure that took it. */
import { QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { approvalStream, findApproval } from '#approvals';
import { approverNames, Refusal, type DecisionStory, type ErasedDecision } from '#contract';
import { decisionMade, erasureRecorded } from '#decisions';
import { findAftermaths, toDiscrepancies } from '#outcomes';
import { Database, parseEvent, readStoredEvents, type Db, type RecordedEvent } from '#platform';
import { QueryById, type Caller } from '#tenancy';
import { erasuresIn } from '../retention/erasures.js';
import { toEntry } from './repository.js';

export class GetDecision extends QueryById<DecisionStory> {}

/** An erased decision's fleet is known only from an erasure that names it. Without one no fleet's key can see it. */
export async function findDecision(db: Db, caller: Caller, id: string) {
  const [stored] = await readStoredEvents(db, { id, types: [decisionMade] });
  const event = stored && parseEvent(stored);
  if (stored && event && (caller.fleet === null || caller.fleet === (await fleetOf(db, event))))
    return { event, stored };
  throw new Refusal('not-found', 'There is no such decision.');
}

async function fleetOf(db: Db, event: RecordedEvent): Promise<string | undefined> {
  return decisionMade.is(event) ? event.data.fleet : (await erasureOf(db, event))?.data.fleet;
}

const erasureOf = async (db: Db, { seq }: RecordedEvent) =>
  (await erasuresIn(db, { first: seq, last: seq })).map(erasureRecorded.parse)[0];

export async function toErased(db: Db, event: RecordedEvent): Promise<ErasedDecision> {
  const found = await erasureOf(db, event);
  const erasure = found && {
    id: found.id,
    seq: found.seq,
    at: found.at,
    by: found.actor,
    cause: found.data.cause,
    reason: found.data.reason ?? null,
  };
  return {
    erased: true,
    id: event.id,
    seq: event.seq,
    at: event.at,
    key_name: event.actor.id,
    erasure: erasure ?? null,
  };
}

@QueryHandler(GetDecision)
export class GetDecisionHandler implements IQueryHandler<GetDecision> {
  constructor(private readonly database: Database) {}

  execute({ caller, id }: GetDecision): Promise<DecisionStory> {
    return this.database.tenant(caller.tenantId, async (db) => {
      const { event, stored } = await findDecision(db, caller, id);
      if (!decisionMade.is(event)) return toErased(db, event);
      const { request, facts, findings, advice, step, lossy, engine_version, review, approval: asked } = event.data;
      const approval = asked && (await findApproval(db, asked.id));
      const aftermath = (await findAftermaths(db, [event.seq]))(event.seq);
      const followers = [
        ...(asked ? await readStoredEvents(db, { stream: approvalStream(asked.id) }) : []),
        ...(await readStoredEvents(db, { seq: aftermath.seqs })),
      ].sort((one, other) => one.seq - other.seq);
      return {
        erased: false,
        ...toEntry({ event, approval, aftermath }),
        approvers: approval?.demands && approverNames(approval),
        request,
        findings,
        advice,
        step,
        lossy,
        unattended_key: facts.unattended_key ?? false,
        owner: facts.owner,
        labels: facts.labels,
        engine_version,
        uploaded_by: event.data.uploaded_by,
        review,
        approval: approval ?? null,
        discrepancy_details: await toDiscrepancies(db, followers),
        events: [stored, ...followers],
      };
    });
  }
}

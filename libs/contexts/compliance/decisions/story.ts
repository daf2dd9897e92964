/** One decision from its request to its outcome, or the erasure that took it. */
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { approvalStream, selectApprovals, toApproval } from '#approvals';
import { Refusal, type DecisionStory, type ErasedDecision, type LogEvent } from '#contract';
import { decisionMade } from '#decisions';
import { Database, selectEvents, toLogEvent, type Db } from '#platform';
import type { Caller } from '#tenancy';
import { erasuresIn } from '../retention/erasures.js';
import { toEntry } from './repository.js';

export class GetDecision extends Query<DecisionStory> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
  ) {
    super();
  }
}

/** An erased decision's fleet is known only from an erasure that names it. Without one it is in no fleet's reach. */
export async function findDecision(db: Db, caller: Caller, id: string): Promise<LogEvent> {
  const row = await selectEvents(db).where('id', '=', id).where('type', '=', decisionMade.type).executeTakeFirst();
  const event = row && toLogEvent(row);
  if (event && (caller.fleet === null || caller.fleet === (await fleetOf(db, event)))) return event;
  throw new Refusal('not-found', 'There is no such decision.');
}

async function fleetOf(db: Db, event: LogEvent): Promise<string | undefined> {
  return decisionMade.is(event) ? event.data.fleet : (await erasureOf(db, event))?.data.fleet;
}

const erasureOf = async (db: Db, { seq }: LogEvent) => (await erasuresIn(db, { first: seq, last: seq }))[0];

export async function toErased(db: Db, event: LogEvent): Promise<ErasedDecision> {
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
      const event = await findDecision(db, caller, id);
      if (!decisionMade.is(event)) return toErased(db, event);
      const { request, facts, findings, step, lossy, engine_version, review, approval: asked } = event.data;
      const row = asked && (await selectApprovals(db).where('approvals.id', '=', asked.id).executeTakeFirst());
      const followers = asked
        ? await selectEvents(db).where('stream', '=', approvalStream(asked.id)).orderBy('seq').execute()
        : [];
      return {
        erased: false,
        ...toEntry({ event, approval: row }),
        request,
        findings,
        step,
        lossy,
        unattended_key: facts.unattended_key ?? false,
        engine_version,
        review,
        approval: row ? toApproval(row) : null,
        events: [event, ...followers.map(toLogEvent)],
      };
    });
  }
}

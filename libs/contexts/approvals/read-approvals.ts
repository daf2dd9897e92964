/** The inbox, and the long poll on one approval. */
import { Injectable } from '@nestjs/common';
import { Query, QueryHandler, type IQueryHandler } from '@nestjs/cqrs';
import { sql } from 'kysely';
import { toPage, type Approval, type ApprovalQuery, type Page } from '#contract';
import { Batcher, Database, fromEvents, seqAtByteLimit } from '#platform';
import { FilteredQuery, fleetInView, type Caller } from '#tenancy';
import { noSuchApproval } from './approval.js';
import { Expiry } from './expiry.js';
import { canAccess, accessFilter } from './access.js';
import { findOverdue, itsDecision, selectApprovals, toApproval, type ApprovalRow } from './repository.js';
import { LongPolls } from './long-polls.js';
import { SealedChanges } from './sealed-changes.js';

const longestWait = 60;

@Injectable()
export class ApprovalReader {
  /** A freeze wakes a whole fleet at once, so a tenant's reads share one query and one connection. */
  private readonly reads = new Batcher<string, ApprovalRow | undefined>(
    { batch: 100, backlog: 40_000 },
    async (tenantId, ids) => {
      const rows = await this.database.tenant(tenantId, (db) =>
        selectApprovals(db).where('approvals.id', 'in', ids).execute(),
      );
      return ids.map((id) => rows.find((row) => row.id === id));
    },
  );

  constructor(
    private readonly database: Database,
    private readonly expiry: Expiry,
    private readonly changes: SealedChanges,
  ) {}

  async read(caller: Caller, id: string): Promise<Approval> {
    const row = await this.reads.submit(caller.tenantId, id);
    if (!row || !canAccess(caller, row)) throw noSuchApproval();
    if (!row.overdue) return toApproval(row, this.changes.unsealFor(caller.tenantId));
    await this.expiry.settleOverdue(caller.tenantId);
    return this.read(caller, id);
  }
}

export class GetApproval extends Query<Approval> {
  constructor(
    readonly caller: Caller,
    readonly id: string,
    readonly wait = 0,
    /** Aborted when the caller has gone. */
    readonly hangUp?: AbortSignal,
  ) {
    super();
  }
}

@QueryHandler(GetApproval)
export class GetApprovalHandler implements IQueryHandler<GetApproval> {
  constructor(
    private readonly approvals: ApprovalReader,
    private readonly longPolls: LongPolls,
  ) {}

  async execute({ caller, id, wait, hangUp }: GetApproval): Promise<Approval> {
    if (wait === 0) return this.approvals.read(caller, id);
    const waiting = this.longPolls.start(caller.tenantId, id, Math.min(wait, longestWait), hangUp);
    try {
      const approval = await this.approvals.read(caller, id);
      if (approval.status !== 'pending') return approval;
      await waiting.over;
      return hangUp?.aborted ? approval : await this.approvals.read(caller, id);
    } finally {
      waiting.end();
    }
  }
}

export class ListApprovals extends FilteredQuery<ApprovalQuery, Page<Approval>> {}

@QueryHandler(ListApprovals)
export class ListApprovalsHandler implements IQueryHandler<ListApprovals> {
  constructor(
    private readonly database: Database,
    private readonly expiry: Expiry,
    private readonly changes: SealedChanges,
  ) {}

  /** Pending approvals come oldest first, as a queue; any other list newest first, as a history. */
  async execute({ caller, query: { status, fleet, after, limit } }: ListApprovals): Promise<Page<Approval>> {
    const { tenantId, actor } = caller;
    const accessible = accessFilter({ actor, fleet: fleetInView(caller, fleet) });
    const overdue = await this.database.tenant(tenantId, (db) => findOverdue(db, 1));
    if (overdue.length > 0) await this.expiry.settleOverdue(tenantId);

    const order = status === 'pending' ? 'asc' : 'desc';
    return this.database.tenant(tenantId, async (db) => {
      let query = selectApprovals(db)
        .where((eb) => eb.and(accessible))
        .orderBy('approvals.seq', order);
      if (status) query = query.where('status', '=', status);
      if (after !== undefined) query = query.where('approvals.seq', order === 'asc' ? '>' : '<', after);

      // The bulk of an approval is its decision, and for a write the change in its opening.
      const decision = fromEvents<number>(itsDecision, sql`seq`).as('decision');
      const positions = await query.clearSelect().select(['approvals.seq', decision]).limit(limit).execute();
      const events = positions.map((row) => [row.decision, row.seq]);
      const last = await seqAtByteLimit(db, { seq: events.flat() }, order);
      const size = last === undefined ? limit : events.findIndex((pair) => pair.includes(last)) + 1;
      const unseal = this.changes.unsealFor(tenantId);
      return toPage(await query.limit(size + 1).execute(), size, (row) => toApproval(row, unseal));
    });
  }
}

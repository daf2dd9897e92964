/** An agent says what became of a call. What is new in that is recorded, with any discrepancy that it shows. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { withdrawByIds } from '#approvals';
import { Refusal, type OutcomeReceipt, type OutcomeReport } from '#contract';
import { Fingerprints, partsOf } from '#decisions';
import { EventLog, wasRaised, GroupCommit, type NewEvent } from '#platform';
import { Telemetry } from '#telemetry';
import { Authenticator, defaultFleet, type Principal } from '#tenancy';
import { Calls, decisionErased, type CallDecision } from './calls.js';
import { DiscrepancyCounter } from './discrepancy-counter.js';
import { discrepancyFound, outcomeReported, type Found } from './events.js';
import { reconcile, supersedes, type Reconciled } from './reconcile.js';
import { UnjudgedActions } from './unjudged.js';

/** How often an event is committed afresh because the tenant's epoch changed under it. */
const maxRounds = 20;

/** Of one decision. */
const mostChanges = 20;

type Noticed = NonNullable<Reconciled<CallDecision>['discrepancy']>;

export class ReportOutcome extends Command<OutcomeReceipt> {
  constructor(
    readonly principal: Principal,
    readonly report: OutcomeReport,
  ) {
    super();
  }
}

@CommandHandler(ReportOutcome)
export class ReportOutcomeHandler implements ICommandHandler<ReportOutcome> {
  private readonly outcomes;

  constructor(
    private readonly authenticator: Authenticator,
    private readonly calls: Calls,
    private readonly fingerprints: Fingerprints,
    private readonly unjudged: UnjudgedActions,
    private readonly commits: GroupCommit,
    private readonly log: EventLog,
    private readonly discrepancies: DiscrepancyCounter,
    { meter }: Telemetry,
  ) {
    this.outcomes = meter.createCounter('gatehouse.outcomes', { description: 'Outcomes of decisions, by status.' });
  }

  /** The key came from memory. The commit of an ordinary report checks it, and any other answer reads it again first. */
  execute({ principal, report }: ReportOutcome): Promise<OutcomeReceipt> {
    return this.record(principal, report).catch(async (error: unknown) => {
      // While the database is away, asking it again would only double the wait.
      if (!(error instanceof Refusal && error.status === 503)) await this.authenticator.refresh(principal);
      throw error;
    });
  }

  private async record(remembered: Principal, sent: OutcomeReport): Promise<OutcomeReceipt> {
    const { tenantId } = remembered;
    const report = { ...sent, call_id: sent.call_id && this.fingerprints.callId(tenantId, sent.call_id) };
    const { status, exit_code, action, actions = [] } = report;
    const call = await this.calls.find(remembered, sent);
    // What an erased decision judged would now look unjudged, and be stored again.
    const ran = call.erased ? [] : [...(action ? [action] : []), ...actions];
    const { decisions, discrepancy } = reconcile(call.decisions, status, ran, (text) =>
      this.fingerprints.allOf(tenantId, text),
    );

    const fresh = decisions.filter(({ outcome }) => supersedes(status, outcome));
    // A discrepancy is masked by the policy, which must be the current one.
    const principal = fresh.length > 0 && !discrepancy ? remembered : await this.authenticator.refresh(remembered);
    await Promise.all(fresh.map((decision) => this.recordOutcome(principal, report, decision)));
    if (discrepancy && !isOnRecord(discrepancy)) await this.recordDiscrepancy(principal, report, discrepancy);
    await this.withdrawApprovals(principal, decisions);
    return {
      outcomes: decisions.map(({ id: decision_id, outcome }) =>
        outcome && !supersedes(status, outcome)
          ? { decision_id, status: outcome.status, exit_code: outcome.exit_code ?? undefined }
          : { decision_id, status, exit_code },
      ),
      discrepancies: discrepancy ? [{ kind: discrepancy.kind, decision_id: discrepancy.decision?.id ?? null }] : [],
    };
  }

  private async recordOutcome(principal: Principal, { status, exit_code }: OutcomeReport, { id, seq }: CallDecision) {
    const fleet = principal.fleet ?? defaultFleet;
    const event = outcomeReported({ decision_id: id, decision_seq: seq, fleet, status, exit_code });
    if (await this.appendOnce(principal, [id, status === 'skipped'], event)) this.outcomes.add(1, { status });
  }

  private async recordDiscrepancy(principal: Principal, report: OutcomeReport, { kind, decision, unjudged }: Noticed) {
    const { status, exit_code, call_id, session } = report;
    const needsDryRun = !decision || unjudged.length > 0;
    const event = discrepancyFound({
      kind,
      fleet: principal.fleet ?? defaultFleet,
      status,
      exit_code,
      ...(needsDryRun && (await this.unjudged.describe(principal, report, unjudged))),
      ...(decision && referenceTo(decision)),
    });
    // A host may give several calls one id, so what ran unjudged tells their reports apart.
    const what = kind === 'ran_changed' || !decision ? unjudged.map(partsOf) : [];
    const hidden = this.fingerprints.of(principal.tenantId, JSON.stringify(what));
    const identity = [kind, decision?.id ?? [principal.key.id, call_id, session], what.length > 0 && hidden];
    if (await this.appendOnce(principal, identity, event)) this.discrepancies.add(kind);
  }

  /** Copies of a report may arrive together, so the commit has the last word on which is first. False for a later one. */
  private async appendOnce(caller: Principal, identity: unknown[], event: NewEvent): Promise<boolean> {
    const { tenantId, actor } = caller;
    const idempotency = { key: this.fingerprints.ofId(tenantId, JSON.stringify(identity)), fingerprint: 'report' };
    for (let principal = caller, round = 0; round < maxRounds; round++) {
      const appended = await this.commits
        .append(tenantId, principal.epoch, { actor, events: [event], idempotency })
        .catch((error: unknown) => {
          throw wasRaised(error, 'the decision has been erased') ? decisionErased() : error;
        });
      if (appended !== 'stale') return appended !== 'repeated';
      principal = await this.authenticator.refresh(principal);
    }
    throw new Refusal('unavailable', 'The policy is changing faster than this report can be recorded. Try again.', {
      retry_after: 1,
    });
  }

  /** The call is over, whether it ran or not, so no answer can matter to it. */
  private async withdrawApprovals({ tenantId, actor }: Principal, decisions: readonly CallDecision[]): Promise<void> {
    const pending = decisions.flatMap(({ approval }) => (approval?.status === 'pending' ? approval.id : []));
    if (pending.length > 0) await this.log.transact(tenantId, (tx) => withdrawByIds(tx, actor, pending));
  }
}

function isOnRecord({ kind, decision }: Noticed): boolean {
  const earlier = decision?.discrepancies.filter((each) => each === kind) ?? [];
  return earlier.length >= (kind === 'ran_changed' ? mostChanges : 1);
}

const referenceTo = ({ id, seq, agent, session, session_digest, call_id }: CallDecision): Partial<Found> => ({
  decision_id: id,
  decision_seq: seq,
  agent: agent ?? undefined,
  session: session ?? undefined,
  session_digest: session_digest ?? undefined,
  call_id: call_id ?? undefined,
});

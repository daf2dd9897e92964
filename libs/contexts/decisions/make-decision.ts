/** The live decision: judged, recorded, and only then answered. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { ApprovalOpener, grantsUsed } from '#approvals';
import { Refusal, type Decision, type DecisionRequest, type LiveRequest } from '#contract';
import { engineVersion } from '#engine';
import { GroupCommit, IdempotencyStore, newId, type Idempotency, type NewEvent } from '#platform';
import { Telemetry } from '#telemetry';
import { Authenticator, defaultFleet, type Principal } from '#tenancy';
import { decisionMade, toDecision, type DecisionRecord } from './events.js';
import { Judge, type Ruling } from './policy-evaluator.js';
import { withinKeyTerms } from './key-terms.js';
import { Reviewer, type Reviews } from './smart/reviewer.js';

/** How often one request is judged afresh because the tenant changed under it. */
const maxRounds = 20;

export class MakeDecision extends Command<Decision> {
  constructor(
    readonly principal: Principal,
    readonly request: LiveRequest,
    readonly idempotencyKey?: string,
  ) {
    super();
  }
}

@CommandHandler(MakeDecision)
export class MakeDecisionHandler implements ICommandHandler<MakeDecision> {
  private readonly verdicts;

  constructor(
    private readonly authenticator: Authenticator,
    private readonly judge: Judge,
    private readonly reviewer: Reviewer,
    private readonly opener: ApprovalOpener,
    private readonly idempotency: IdempotencyStore,
    private readonly commits: GroupCommit,
    private readonly telemetry: Telemetry,
  ) {
    this.verdicts = telemetry.meter.createCounter('gatehouse.decisions', {
      description: 'Live decisions, by verdict and kind of action.',
    });
  }

  execute(command: MakeDecision): Promise<Decision> {
    return this.telemetry.span('decide', {}, async (span) => {
      let { principal } = command;
      const reviews: Reviews = new Map();
      for (let round = 0; round < maxRounds; round++) {
        const decision = await this.attempt(principal, command, reviews);
        if (decision) {
          span?.setAttributes({
            'gatehouse.decision.id': decision.id,
            'gatehouse.verdict': decision.verdict,
            'gatehouse.rule': decision.rule?.id,
          });
          return decision;
        }
        principal = await this.authenticator.refresh(principal);
      }
      throw new Refusal('unavailable', 'The policy is changing faster than this request can be judged. Try again.', {
        retry_after: 1,
      });
    });
  }

  /** Undefined if the key, the policy or a grant that it was judged under no longer stands. */
  private async attempt(
    principal: Principal,
    { request: asked, idempotencyKey }: MakeDecision,
    reviews: Reviews,
  ): Promise<Decision | undefined> {
    const { tenantId, epoch, actor, key } = principal;
    const request = withinKeyTerms(asked, key);
    const fleet = principal.fleet ?? defaultFleet;
    const ruling = await this.judge.rule(principal, fleet, request, 'live');
    const record = recordOf(fleet, ruling);
    const count = () => this.verdicts.add(1, { verdict: record.verdict, kind: request.action.kind });

    // Anybody can write to a bot, so a stranger's message must not be able to fill the log.
    if (request.action.kind === 'message' && record.verdict === 'deny') {
      if ((await this.authenticator.refresh(principal)).epoch !== epoch) return undefined;
      count();
      return {
        verdict: 'deny',
        rule: record.rule,
        reason: record.reason,
        findings: record.findings,
        policy_revision: record.policy_revision,
      };
    }

    if (record.verdict === 'ask') Object.assign(record, await this.reviewer.review(ruling, reviews));
    const events = this.eventsOf(principal, record, ruling, request, asked.host_can_ask);
    const idempotency =
      idempotencyKey === undefined
        ? undefined
        : this.idempotency.identify(tenantId, principal.key.id, idempotencyKey, asked);
    const appended = await this.commits.append(tenantId, epoch, { actor, events, idempotency, grants: ruling.grants });
    if (appended === 'stale') return undefined;
    if (appended === 'repeated') return this.firstAnswer(tenantId, idempotency);
    count();
    return appended.filter((event) => decisionMade.is(event)).map(toDecision)[0];
  }

  /** Undefined if its key has been forgotten in the meantime. */
  private async firstAnswer(tenantId: string, idempotency?: Idempotency): Promise<Decision | undefined> {
    const first = await this.idempotency.firstEvent({ tenantId, idempotency });
    if (!first) return undefined;
    if (decisionMade.is(first)) return toDecision(first);
    throw new Refusal('gone', 'The decision that this Idempotency-Key was used for has been erased.');
  }

  private eventsOf(
    principal: Principal,
    record: DecisionRecord,
    { outcome, active }: Ruling,
    request: DecisionRequest,
    hostCanAsk = false,
  ): NewEvent[] {
    const id = newId();
    const { fleet } = record;
    if (record.verdict !== 'ask')
      return [decisionMade(record, id), ...(record.verdict === 'allow' ? grantsUsed(fleet, record.findings) : [])];
    if (hostCanAsk && active.settings.hostAsk) return [decisionMade({ ...record, handed_to_host: true }, id)];

    const opened = this.opener.open(principal, {
      decisionId: id,
      fleet,
      session: request.session,
      outcome,
      settings: active.settings,
    });
    return [decisionMade({ ...record, approval: { id: opened.id, timeout: opened.data.timeout } }, id), opened];
  }
}

function recordOf(fleet: string, { outcome, facts, active }: Ruling): DecisionRecord {
  const { request, verdict, rule, reason, findings, step, lossy } = outcome;
  return {
    fleet,
    request,
    facts: {
      frozen: facts.frozen || undefined,
      unattended_key: facts.unattendedKey || undefined,
      paired: facts.paired || undefined,
    },
    verdict,
    rule,
    reason,
    findings,
    step,
    lossy,
    policy_revision: active.revision,
    engine_version: engineVersion,
  };
}

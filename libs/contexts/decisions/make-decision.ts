/** The live decision: judged, recorded, and only then answered. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { ApprovalOpener, grantsUsed } from '#approvals';
import { Refusal, type Decision, type Key, type LiveRequest } from '#contract';
import { engineVersion, isSandbox, layerMonitoring, notesOfAsk, recordFacts } from '#engine';
import { latestRuleset, mayHandToHost } from '#policy';
import { GroupCommit, IdempotencyStore, newId, type Idempotency, type NewEvent } from '#platform';
import { Telemetry } from '#telemetry';
import { Authenticator, defaultFleet, type Principal } from '#tenancy';
import { bundleOffer } from './bundle-offer.js';
import { decisionMade, toDecision, type DecisionRecord } from './events.js';
import { Fingerprints } from './fingerprints.js';
import { askerOf, PolicyEvaluator, type Evaluated } from './policy-evaluator.js';
import { EngineRunner } from './runner/engine-runner.js';
import { Reviewer, type Rate } from './smart/reviewer.js';

/** How often one request is judged afresh because the tenant changed under it. */
const maxRounds = 20;

export class MakeDecision extends Command<Decision> {
  constructor(
    readonly principal: Principal,
    readonly request: LiveRequest,
    readonly idempotencyKey?: string,
    /** Milliseconds since 1970, at which the agent stops waiting and decides offline. */
    readonly deadline?: number,
  ) {
    super();
  }
}

@CommandHandler(MakeDecision)
export class MakeDecisionHandler implements ICommandHandler<MakeDecision> {
  private readonly verdicts;

  constructor(
    private readonly authenticator: Authenticator,
    private readonly evaluator: PolicyEvaluator,
    private readonly engine: EngineRunner,
    private readonly reviewer: Reviewer,
    private readonly opener: ApprovalOpener,
    private readonly fingerprints: Fingerprints,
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
      refuseFalseIsolation(command.request, principal.key);
      const rate = this.reviewer.forOneRequest();
      for (let round = 0; round < maxRounds; round++) {
        const decision = await this.attempt(principal, command, rate).catch((error: unknown) =>
          this.explain(error, principal),
        );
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

  /** The key came from memory, and its fleet or tenant may have ended since. Then the key's refusal is the answer. */
  private async explain(error: unknown, principal: Principal): Promise<never> {
    if (!(error instanceof Refusal) || error.status === 404) await this.authenticator.refresh(principal);
    throw error;
  }

  /** Undefined if the key, the policy or a grant that it was judged under no longer stands. */
  private async attempt(
    principal: Principal,
    { request: sent, idempotencyKey, deadline = Infinity }: MakeDecision,
    rate: Rate,
  ): Promise<Decision | undefined> {
    const { tenantId, epoch, actor, key } = principal;
    const fleet = principal.fleet ?? defaultFleet;
    const call_id = sent.call_id && this.fingerprints.callId(tenantId, sent.call_id);
    const request = call_id === sent.call_id ? sent : { ...sent, call_id };
    const evaluated = await this.evaluator.evaluate(principal, fleet, request, { ...askerOf(key), rate });
    const record = recordOf(fleet, evaluated);
    if (call_id && call_id !== record.request.call_id) record.call_digest = this.fingerprints.ofId(tenantId, call_id);
    if (record.lossy) record.digests = this.fingerprints.ofHiddenParts(tenantId, request.action, record.request.action);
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
        advice: record.advice,
        policy_revision: record.policy_revision,
        bundle: bundleOffer(epoch, evaluated),
      };
    }

    const events = await this.eventsOf(principal, record, evaluated, request);
    const idempotency =
      idempotencyKey === undefined ? undefined : this.idempotency.identify(tenantId, key.id, idempotencyKey, sent);
    // The commit checks that each still stands, also those for findings past the limit of what is shown.
    const reliesOn = [...new Set(evaluated.facts.grants?.map(({ id }) => id))];
    if (Date.now() > deadline) throw new Refusal('too-late', "The request's Gatehouse-Deadline has passed.");
    const appended = await this.commits.append(tenantId, epoch, { actor, events, idempotency, reliesOn });
    if (appended === 'stale') return undefined;
    if (appended !== 'repeated') count();
    const decision =
      appended === 'repeated'
        ? await this.firstAnswer(tenantId, idempotency)
        : appended.filter((event) => decisionMade.is(event)).map(toDecision)[0];
    if (decision) decision.bundle = bundleOffer(epoch, evaluated);
    return decision;
  }

  /** Undefined if its key has been forgotten in the meantime. */
  private async firstAnswer(tenantId: string, idempotency?: Idempotency): Promise<Decision | undefined> {
    const first = await this.idempotency.firstEvent({ tenantId, idempotency });
    if (!first) return undefined;
    if (decisionMade.is(first)) return toDecision(first);
    throw new Refusal('gone', 'The decision that this Idempotency-Key was used for has been erased.');
  }

  private async eventsOf(
    principal: Principal,
    record: DecisionRecord,
    { outcome, active }: Evaluated,
    request: LiveRequest,
  ): Promise<NewEvent[]> {
    const id = newId();
    const { fleet } = record;
    if (record.verdict !== 'ask')
      return [decisionMade(record, id), ...(record.verdict === 'allow' ? grantsUsed(fleet, record.findings) : [])];
    const isForHost = request.host_can_ask === true && mayHandToHost(active.settings, outcome);
    const asked = { ...record, notes: request.session ? [...notesOfAsk(outcome.notes, !isForHost)] : undefined };
    if (isForHost) return [decisionMade({ ...asked, handed_to_host: true }, id)];

    const { action } = request;
    const change =
      action.kind === 'file' && action.operation === 'write'
        ? await this.engine.run(principal.tenantId, active.policy, 'change', { ...request, action })
        : undefined;
    const opened = this.opener.open(principal, {
      decisionId: id,
      fleet,
      session: request.session,
      outcome,
      change,
      settings: active.settings,
    });
    return [decisionMade({ ...asked, approval: { id: opened.id, timeout: opened.data.timeout } }, id), opened];
  }
}

/** The engine would ignore such a claim. Refusing it tells the agent's operator that the key is the wrong one. */
function refuseFalseIsolation({ env_type: claimed }: LiveRequest, { env_type: own }: Key): void {
  if (claimed === undefined || !isSandbox(claimed) || isSandbox(own)) return;
  throw new Refusal(
    'forbidden',
    `env_type: this key runs in "${own}", so it cannot claim the isolation of "${claimed}".`,
  );
}

const awaitsRuleset = ({ spec, settings }: Evaluated['active']): boolean =>
  settings.ruleset < latestRuleset && layerMonitoring(spec, 'builtin') === undefined;

function recordOf(fleet: string, { outcome, facts, active, sessionDigest }: Evaluated): DecisionRecord {
  const { request, verdict, rule, reason, findings, advice, would, step, lossy, review } = outcome;
  return {
    fleet,
    request,
    facts: recordFacts(facts, request),
    notes: request.session && outcome.notes.length > 0 ? [...outcome.notes] : undefined,
    session_digest: sessionDigest,
    verdict,
    rule,
    reason,
    findings,
    advice,
    would,
    awaits_ruleset: (would && awaitsRuleset(active)) || undefined,
    step,
    lossy,
    policy_revision: active.revision,
    engine_version: engineVersion,
    review,
  };
}

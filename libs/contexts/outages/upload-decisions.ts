/** Records what an agent decided during an outage: each decision once, with a discrepancy where the server disagrees. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Signer } from '#compliance';
import {
  BundleStatement,
  Refusal,
  type Actor,
  type Discrepancy,
  type OfflineDecision,
  type OfflineUpload,
  type SignedStatement,
  type UploadReceipt,
} from '#contract';
import { decisionMade, EngineRunner, Fingerprints, type DecisionRecord } from '#decisions';
import { recordFacts } from '#engine';
import { DiscrepancyCounter, discrepancyFound } from '#outcomes';
import { EventLog, findLoggedIds, type LogTransaction } from '#platform';
import { factsOfBundle } from '#policy';
import { ActivePolicies } from '#publishing';
import { Telemetry } from '#telemetry';
import { defaultFleet, type Principal } from '#tenancy';
import { Rechecker } from './rechecker.js';

export class UploadDecisions extends Command<UploadReceipt> {
  constructor(
    readonly principal: Principal,
    readonly upload: OfflineUpload,
  ) {
    super();
  }
}

interface Checked {
  readonly id: string;
  readonly record: DecisionRecord;
  readonly objection: Discrepancy['if_asked'];
}

@CommandHandler(UploadDecisions)
export class UploadDecisionsHandler implements ICommandHandler<UploadDecisions> {
  private readonly uploaded;

  constructor(
    private readonly signer: Signer,
    private readonly policies: ActivePolicies,
    private readonly engine: EngineRunner,
    private readonly rechecker: Rechecker,
    private readonly fingerprints: Fingerprints,
    private readonly log: EventLog,
    private readonly discrepancies: DiscrepancyCounter,
    { meter }: Telemetry,
  ) {
    this.uploaded = meter.createCounter('gatehouse.offline_decisions', {
      description: 'Decisions that agents made during an outage and have uploaded, by verdict.',
    });
  }

  async execute({ principal, upload }: UploadDecisions): Promise<UploadReceipt> {
    const { tenantId, epoch, key } = principal;
    const bundle = this.verified(principal, upload.bundle);
    const { policy } = await this.policies.of(tenantId, bundle.fleet, epoch);
    const recheck = await this.rechecker.forBundle(bundle);
    const checked = new Map<string, Checked>();
    for (const sent of upload.decisions) {
      const { id, ...decision } = await this.engine.run(tenantId, policy, 'maskAgain', sent);
      const moment = momentOf(sent, bundle);
      const record = this.recordOf(bundle, decision, moment);
      if (key.id !== bundle.key.id) record.uploaded_by = key.name;
      checked.set(id.toLowerCase(), { id: id.toLowerCase(), record, objection: await recheck(record, moment) });
    }

    const actor: Actor = { type: 'agent', id: bundle.key.name, key_id: bundle.key.id, via: 'api' };
    const fresh = await this.log.transact(tenantId, (tx) => appendNew(tx, actor, [...checked.values()]));
    for (const { record, objection } of fresh) {
      this.uploaded.add(1, { verdict: record.verdict });
      if (objection) this.discrepancies.add('offline_differs');
    }
    const disputed = [...checked.values()].filter(({ objection }) => objection);
    return { recorded: fresh.length, discrepancies: disputed.map(({ id }) => id) };
  }

  /** Any key of the fleet may upload, so that replacing a machine's key loses nothing. */
  private verified({ tenantId, fleet }: Principal, { statement, signature }: SignedStatement): BundleStatement {
    const bundle = readStatement(statement);
    if (!bundle || !this.signer.hasSigned(tenantId, bundle, signature))
      throw new Refusal('unprocessable', 'bundle: this tenant did not sign that statement.');
    if (bundle.fleet !== (fleet ?? defaultFleet))
      throw new Refusal('forbidden', `bundle: only a key of the fleet "${bundle.fleet}" can upload its decisions.`);
    return bundle;
  }

  private recordOf(bundle: BundleStatement, decision: Omit<OfflineDecision, 'id'>, moment: Date): DecisionRecord {
    const { call_id } = decision.request;
    const request = { ...decision.request, call_id: call_id && this.fingerprints.callId(bundle.tenant_id, call_id) };
    return {
      ...decision,
      fleet: bundle.fleet,
      request,
      facts: recordFacts({ ...decision.facts, ...factsOfBundle(bundle), now: moment.getTime() }, request),
      notes: request.session === undefined ? undefined : decision.notes,
      policy_revision: bundle.policy_revision,
      engine_version: bundle.engine_version,
      offline: true,
      decided_at: moment.toISOString(),
    };
  }
}

function readStatement(text: string): BundleStatement | undefined {
  try {
    return BundleStatement.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** The agent's clock may be wrong, but it cannot have decided before it had the bundle, or after now. */
const momentOf = ({ decided_at }: OfflineDecision, { issued_at }: BundleStatement): Date =>
  new Date(Math.min(Math.max(Date.parse(decided_at), Date.parse(issued_at)), Date.now()));

/** An event keeps its id for ever, also when it is erased, so a decision that is sent again is always recognised. */
async function appendNew(tx: LogTransaction, actor: Actor, all: readonly Checked[]): Promise<Checked[]> {
  const logged = await findLoggedIds(
    tx.db,
    all.map(({ id }) => id),
  );
  const fresh = all.filter(({ id }) => !logged.has(id));
  const events = await tx.append(actor, ...fresh.map(({ id, record }) => decisionMade(record, id)));
  const discrepancies = fresh.flatMap(({ id, record: { fleet, request, verdict }, objection }, at) =>
    objection
      ? discrepancyFound({
          kind: 'offline_differs',
          decision_id: id,
          decision_seq: events[at]?.seq,
          fleet,
          agent: request.agent,
          session: request.session,
          call_id: request.call_id,
          offline_verdict: verdict,
          if_asked: objection,
        })
      : [],
  );
  await tx.append(actor, ...discrepancies);
  return fresh;
}

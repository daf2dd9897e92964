/** Answers in the server's place, from the bundle. It has the engine, so it is loaded only during an outage. */
import { createHmac } from 'node:crypto';
import { statSync } from 'node:fs';
import {
  maxBodyBytes,
  maxJsonValues,
  parseRequestJson,
  type BundleStatement,
  type Decision,
  type Evaluation,
  type EvaluationRequest,
  type LiveRequest,
  type OfflineDecision,
  type OutcomeReceipt,
  type OutcomeReport,
  type RedactionRequest,
  type SignedStatement,
} from '#contract';
import {
  claimedKey,
  decide,
  efforts,
  engineVersion,
  maskRequest,
  notesOfAsk,
  preparePolicy,
  recordFacts,
  redaction,
  remember,
  sandboxOf,
  within,
  type Facts,
  type Outcome,
  type Policy,
} from '#engine';
import { evaluationOf, factsOfBundle, mayHandToHost, supposedAgent, type EffectivePolicy } from '#policy';
import type { Outgoing } from '../transport.js';
import { requireCurrent, statementOf } from './bundle.js';
import { checkRequest } from './check-request.js';
import { SessionNotes } from './session-notes.js';
import { Spool, type SpoolEntry } from './spool.js';
import { OfflineStore, serverTime, type Held } from './store.js';
import type { OfflineRoute } from './routes.js';
import type { OfflineTerms } from './terms.js';

interface Opened extends Pick<EffectivePolicy, 'settings'> {
  readonly signed: SignedStatement;
  readonly statement: BundleStatement;
  readonly policy: Policy;
}

/** By folder, for a program that makes many decisions. It counts while the file and the key stay as they were. */
const lastOpened = new Map<string, { stamp: string; opened: Opened }>();

function open(terms: OfflineTerms, held: Held): Opened {
  const store = new OfflineStore(terms.folder);
  const { ctimeMs, size } = statSync(store.pathOf('bundle'), { throwIfNoEntry: false }) ?? {};
  const stamp = [ctimeMs, size, terms.key, terms.signingKey, held.public_key].join();
  const last = lastOpened.get(terms.folder);
  if (last?.stamp === stamp) return last.opened;

  const bundle = store.read('bundle');
  if (!bundle) throw new Error('The offline bundle is missing or damaged.');
  const statement = statementOf(bundle, terms, held.public_key);
  // A newer server's policy may say something that this engine would pass over.
  if (statement.engine_version !== engineVersion)
    throw new Error(
      `The offline bundle is for engine ${statement.engine_version}, and this is ${engineVersion}. Install the server's version of Gatehouse here.`,
    );
  const { spec, settings }: EffectivePolicy = JSON.parse(bundle.policy);
  const signed = { statement: bundle.statement, signature: bundle.signature };
  const opened = { signed, statement, settings, policy: preparePolicy(spec) };
  lastOpened.set(terms.folder, { stamp, opened });
  return opened;
}

class OfflineServer {
  private readonly sessions;

  constructor(
    private readonly terms: OfflineTerms,
    private readonly bundle: Opened,
    private readonly now: number,
  ) {
    this.sessions = new SessionNotes(terms.sessionsFolder);
  }

  decide({ host_can_ask, ...asked }: LiveRequest, idempotencyKey: string): Decision {
    const { statement, settings, signed } = this.bundle;
    const { now } = this;
    let facts: Facts = { ...factsOfBundle(statement), now, memory: this.memoryOf(asked) };
    let outcome = this.judge(asked, facts);
    if (outcome.verdict === 'ask' && !(host_can_ask === true && mayHandToHost(settings, outcome)))
      outcome = this.judge(asked, (facts = { ...facts, unanswerable: true }));

    const { verdict, rule, reason, findings, advice, would, request, step, lossy, topics } = outcome;
    const answer = { verdict, rule, reason, findings, advice, would, handed_to_host: verdict === 'ask' || undefined };
    const { policy_revision } = statement;
    // As on the server, a stranger's messages must not be able to fill the log.
    if (asked.action.kind === 'message' && verdict === 'deny') return { ...answer, policy_revision, offline: true };

    const id = this.idFor([idempotencyKey, asked, verdict]);
    const notes = facts.memory && [...(verdict === 'ask' ? notesOfAsk(outcome.notes, false) : outcome.notes)];
    const read = facts.memory?.filter(({ topic }) => topics.includes(topic));
    const { memory, unanswerable } = recordFacts({ ...facts, memory: read && remember([], read) }, request);
    const decision: OfflineDecision = {
      ...answer,
      id,
      decided_at: new Date(now).toISOString(),
      request,
      facts: { memory, unanswerable },
      notes: notes?.length ? notes : undefined,
      step,
      lossy,
    };
    // Throws for what is nested too deeply for its upload to be read.
    parseRequestJson(JSON.stringify({ decisions: [decision] }), maxJsonValues.action);
    this.keep({ bundle: signed, decision });
    if (asked.session !== undefined && decision.notes) this.sessions.add(asked.session, decision.notes);
    return { id, ...answer, policy_revision, offline: true };
  }

  evaluate(asked: EvaluationRequest): Evaluation {
    const { statement } = this.bundle;
    const { fleet, fleet_labels, key, policy_revision } = statement;
    if ((asked.fleet ?? fleet) !== fleet) throw new Error(`The offline bundle is for the fleet "${fleet}" alone.`);
    const request = { env_type: key.env_type, unattended: key.unattended, ...asked };
    const agent = supposedAgent(key, asked);
    const outcome = this.judge(request, {
      key: claimedKey(request),
      agent: { ...agent, fleet, labels: { ...agent.labels, ...fleet_labels } },
      now: this.now,
      memory: asked.memory ? undefined : this.memoryOf(asked),
    });
    return { ...evaluationOf({ ...outcome, trace: outcome.trace() }, asked, policy_revision), offline: true };
  }

  /** An action that masking changes could no longer be compared with what was judged, so then none is kept. */
  report({ action, actions = [], agent, session, call_id, ...rest }: OutcomeReport): OutcomeReceipt {
    const { policy, signed } = this.bundle;
    const ran = [...(action ? [action] : []), ...actions];
    const isPlain = ran.every((each) => !maskRequest(policy.guards, { action: each }).lossy);
    const { request } = maskRequest(policy.guards, {
      action: { kind: 'command', command: '' },
      agent,
      session,
      call_id,
    });
    const names = { agent: request.agent, session: request.session, call_id: request.call_id };
    this.keep({ bundle: signed, report: { ...rest, ...names, actions: isPlain && ran.length > 0 ? ran : undefined } });
    return { outcomes: [], discrepancies: [] };
  }

  private judge(request: EvaluationRequest, facts: Facts): Outcome {
    const outcome = within(efforts.long, () => decide(this.bundle.policy, request, facts));
    if (!outcome) throw new Error('This action would take too long to judge offline.');
    return outcome;
  }

  private memoryOf({ session }: EvaluationRequest): Facts['memory'] {
    return session === undefined ? undefined : this.sessions.of(session);
  }

  private keep(entry: SpoolEntry): void {
    new Spool(this.terms.folder).add(entry, this.bundle.statement.max_decisions);
  }

  /** A version 8 UUID. A retry gets the same one, and so is logged once. */
  private idFor(identity: unknown[]): string {
    const hex = createHmac('sha256', this.terms.key).update(JSON.stringify(identity)).digest('hex');
    return hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
  }
}

/** Within the server's limits. It may close the connection on a body that is too large, which looks like an outage. */
function readBody(route: OfflineRoute, text: string): unknown {
  const kind = route === 'POST /v1/redactions' ? 'redaction' : 'action';
  if (Buffer.byteLength(text) > maxBodyBytes[kind])
    throw new Error(`The request is over ${maxBodyBytes[kind] >> 20} MB.`);
  return checkRequest(route, parseRequestJson(text, maxJsonValues[kind]));
}

/** Throws if the bundle may not be used, or the answer cannot be recorded. */
export function answerOffline(terms: OfflineTerms, held: Held, route: OfflineRoute, request: Outgoing): unknown {
  const bundle = open(terms, held);
  requireCurrent(bundle.statement, held, serverTime(held));
  const server = new OfflineServer(terms, bundle, serverTime(held));
  const body = request.body === undefined ? undefined : readBody(route, request.body);
  switch (route) {
    case 'POST /v1/decisions':
      return server.decide(body as LiveRequest, request.headers['idempotency-key'] ?? String(Math.random()));
    case 'POST /v1/evaluations':
      return server.evaluate(body as EvaluationRequest);
    case 'POST /v1/outcomes':
      return server.report(body as OutcomeReport);
    case 'POST /v1/redactions':
      return redaction(bundle.policy.guards, (body as RedactionRequest).value);
    case 'GET /v1/sandbox':
      return sandboxOf(bundle.policy.spec.guards);
  }
}

/** Why an outage would deny everything, if it would. */
export function faultOf(terms: OfflineTerms, held: Held): string | undefined {
  try {
    requireCurrent(open(terms, held).statement, held, serverTime(held));
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

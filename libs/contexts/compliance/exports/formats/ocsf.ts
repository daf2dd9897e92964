/** `ocsf`: each decision, answer, report and discrepancy as an OCSF 1.8.0 API Activity with the Security Control profile. */
import { sql, type Expression } from 'kysely';
import { approvalSettled, approvalOutcomes, type Settled } from '#approvals';
import {
  actionText,
  cutAt,
  discrepancyTexts,
  executionText,
  type Actor,
  type Discrepancy,
  type LogEvent,
} from '#contract';
import { decisionMade, type DecisionRecord } from '#decisions';
import { outcomeReported, toDiscrepancies, discrepancyFound, type Reported } from '#outcomes';
import { fromEvents, parseEvent, type Db, type RecordedEvent } from '#platform';
import { actionWords } from '../../decisions/repository.js';
import type { ExportRow } from '../repository.js';
import { isWanted, type Format, type Read } from './format.js';

const allowed = { action_id: 1, action: 'Allowed' };
const denied = { action_id: 2, action: 'Denied' };
const observed = { action_id: 3, action: 'Observed' };
const informational = { severity_id: 1, severity: 'Informational' };
const low = { severity_id: 2, severity: 'Low' };
const medium = { severity_id: 3, severity: 'Medium' };
const high = { severity_id: 4, severity: 'High' };

const controls = {
  allow: { ...allowed, disposition_id: 1, disposition: 'Allowed', ...informational },
  ask: { action_id: 99, action: 'Awaiting approval', disposition_id: 14, disposition: 'Delayed', ...medium },
  deny: { ...denied, disposition_id: 2, disposition: 'Blocked', ...high },
  approved: { ...allowed, disposition_id: 8, disposition: 'Approved', ...low },
  refused: { ...denied, disposition_id: 25, disposition: 'Rejected', ...high },
  unanswered: { ...denied, disposition_id: 2, disposition: 'Blocked', ...medium },
  reported: { ...observed, disposition_id: 17, disposition: 'Logged', ...informational },
  discrepancy: { ...observed, disposition_id: 19, disposition: 'Alert', is_alert: true, ...high },
};

const statuses = { ran: { status_id: 1 }, failed: { status_id: 2 }, skipped: { status_id: 99, status: 'Skipped' } };

const endings = {
  timeout: 'Nobody answered in time.',
  freeze: 'The fleet was frozen.',
  withdrawal: 'The agent withdrew its request.',
  key_revoked: "The agent's key was revoked.",
  fleet_closed: 'The fleet was closed.',
  suspension: 'The tenant was suspended.',
};

/** A later record repeats only the start of its action; the decision's own record has all of it. */
const repeatedLength = 4096;

function activity(
  name: string,
  tenantId: string,
  { id, seq, at }: Pick<RecordedEvent, 'id' | 'seq' | 'at'>,
  decisionId?: string,
) {
  return {
    category_uid: 6,
    category_name: 'Application Activity',
    class_uid: 6003,
    class_name: 'API Activity',
    activity_id: 99,
    activity_name: name,
    type_uid: 600_399,
    time: Date.parse(at),
    status_id: 1,
    metadata: {
      version: '1.8.0',
      profiles: ['security_control'],
      product: { name: 'Gatehouse', vendor_name: 'Gatehouse' },
      tenant_uid: tenantId,
      uid: id,
      correlation_uid: decisionId,
      sequence: seq,
    },
  };
}

function ofDecision(tenantId: string, event: RecordedEvent<DecisionRecord>) {
  const { request, verdict, rule, reason, findings, would, facts, fleet, policy_revision, approval } = event.data;
  const { action, agent = event.actor.id, session, requested_by } = request;
  return {
    ...activity('Evaluate', tenantId, event, event.id),
    ...controls[verdict],
    message: reason,
    actor: {
      app_name: agent,
      app_uid: event.actor.key_id ?? undefined,
      session: session && { uid: session },
      user: requested_by && { name: requested_by },
    },
    api: { operation: `${action.kind}.evaluate` },
    src_endpoint: { name: event.actor.id },
    policy: { name: rule?.source ?? 'default', uid: rule?.id, version: String(policy_revision) },
    resources: [{ type: action.kind, name: actionText(action) }],
    unmapped: {
      fleet,
      verdict,
      rule: rule?.id,
      cwd: 'cwd' in action ? action.cwd : undefined,
      approval_id: approval?.id,
      findings,
      would,
      key_owner: facts.owner,
      labels: facts.labels,
      context: request.context,
      offline: event.data.offline,
      decided_at: event.data.decided_at,
    },
  };
}

const fromDecision = <Value>(value: Expression<unknown>) =>
  fromEvents<Value>({ id: sql.ref('approval.decision_id') }, value);

/** A batch's size does not count these decisions, so only what is needed of each leaves the database. */
const questionsBehind = (db: Db, approvalIds: string[]) =>
  db
    .selectFrom(approvalOutcomes)
    .select(['id', 'decision_id', 'approvers'])
    .select([
      fromDecision<string>(sql`coalesce(data#>>'{request,agent}', actor->>'id')`).as('agent'),
      fromDecision<string>(sql`data#>>'{request,action,kind}'`).as('kind'),
      fromDecision<string | null>(sql`data#>>'{rule,id}'`).as('rule'),
      fromDecision<string>(sql`left(${actionWords}, ${sql.lit(repeatedLength)})`).as('text'),
    ])
    .where(sql<boolean>`id = any(${approvalIds}::uuid[])`)
    .execute();

type Question = Awaited<ReturnType<typeof questionsBehind>>[number];

function settlerOf({ type, id, key_id }: Actor, agent: string) {
  if (type === 'system') return { app_name: 'Gatehouse' };
  const uid = key_id ?? undefined;
  return type === 'agent' ? { app_name: agent, app_uid: uid } : { user: { name: id, uid } };
}

function ofSettlement(
  tenantId: string,
  event: RecordedEvent<Settled>,
  { decision_id, agent, kind, rule, text, approvers }: Question,
) {
  const { approval_id, fleet, status, cause, choice, scope, comment, answered_with } = event.data;
  const { actor } = event;
  const answered = cause === 'answer';
  return {
    ...activity('Settle', tenantId, event, decision_id),
    ...controls[answered ? (status === 'approved' ? 'approved' : 'refused') : 'unanswered'],
    message: answered ? `${actor.id} ${status} it.` : endings[cause],
    actor: settlerOf(actor, agent),
    api: { operation: 'approval.settle' },
    src_endpoint: { svc_name: actor.via },
    resources: [{ type: kind, name: text }],
    unmapped: {
      fleet,
      agent,
      rule,
      approval_id,
      outcome: status,
      cause,
      choice,
      scope,
      comment,
      answered_with,
      approvers: approvers ?? undefined,
    },
  };
}

/** It does not repeat the action, so it holds no text that an erasure would have to reach. */
function ofReport(tenantId: string, event: RecordedEvent<Reported>) {
  const { decision_id, fleet, status, exit_code } = event.data;
  return {
    ...activity('Execute', tenantId, event, decision_id),
    ...controls.reported,
    ...statuses[status],
    status_code: exit_code?.toString(),
    message: `The agent reports: ${executionText(event.data)}.`,
    actor: { app_name: event.actor.id, app_uid: event.actor.key_id ?? undefined },
    api: { operation: 'outcome.report' },
    src_endpoint: { name: event.actor.id },
    unmapped: { fleet, execution: status },
  };
}

function ofDiscrepancy(tenantId: string, found: Discrepancy) {
  const { kind, decision_id, fleet, agent, key_name, session, status, exit_code, action, other_actions, if_asked } =
    found;
  const ran = action ? [action, ...other_actions] : undefined;
  return {
    ...activity('Reconcile', tenantId, found, decision_id ?? undefined),
    ...controls.discrepancy,
    ...(status && statuses[status]),
    status_code: exit_code?.toString(),
    message: `${discrepancyTexts[kind].name}.`,
    actor: { app_name: agent, session: session && { uid: session } },
    api: { operation: 'discrepancy.find' },
    src_endpoint: { name: key_name },
    resources: ran?.map((each) => ({ type: each.kind, name: cutAt(actionText(each), repeatedLength) })),
    unmapped: { fleet, kind, if_asked, offline_verdict: found.offline_verdict },
  };
}

const recordedTypes = new Set(
  [decisionMade, approvalSettled, outcomeReported, discrepancyFound].map(({ type }) => type),
);

/** The records that these events give, in their order. Exports and sinks both use it. */
export async function ocsfRecords(
  read: Read,
  stored: readonly LogEvent[],
  wanted: Pick<ExportRow, 'tenant_id' | 'fleet'>,
) {
  const events = stored.filter(({ type }) => recordedTypes.has(type)).map(parseEvent);
  const settled = events.filter((event) => approvalSettled.is(event)).map(({ data }) => data.approval_id);
  const found = settled.length > 0 ? await read((db) => questionsBehind(db, settled)) : [];
  const questions = new Map(found.map((question) => [question.id, question]));
  const alerts = events.some(discrepancyFound.is) ? await read((db) => toDiscrepancies(db, stored)) : [];
  const discrepancies = new Map(alerts.map((discrepancy) => [discrepancy.id, discrepancy]));
  const recordOf = (event: RecordedEvent) => {
    if (decisionMade.is(event)) return isWanted(wanted, event.data) && ofDecision(wanted.tenant_id, event);
    if (outcomeReported.is(event)) return isWanted(wanted, event.data) && ofReport(wanted.tenant_id, event);
    const discrepancy = discrepancies.get(event.id);
    if (discrepancy) return isWanted(wanted, discrepancy) && ofDiscrepancy(wanted.tenant_id, discrepancy);
    if (!approvalSettled.is(event) || !isWanted(wanted, event.data)) return undefined;
    const question = questions.get(event.data.approval_id);
    return question && ofSettlement(wanted.tenant_id, event, question);
  };
  return events.flatMap((event) => recordOf(event) || []);
}

export const ocsf: Format = {
  opening: () => '',
  records: async (read, stored, wanted) =>
    (await ocsfRecords(read, stored, wanted)).map((record) => `${JSON.stringify(record)}\n`),
};

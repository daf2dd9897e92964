/**
 * One answer also settles the waiting requests that it leaves no question about: a denial its duplicates, and
 * `session` or `always` those that its grants wholly cover. `once` is for one run, so it settles no other.
 */
import { sql } from 'kysely';
import { MAX_FINDINGS } from '#engine';
import { eventAsJson, fromEvents, type Db, type LogTransaction, type NewEvent, type RecordedEvent } from '#platform';
import { findRequester, isSameParty, keyIsRevoked, labelsOfKey, type Party } from '#tenancy';
import type { OpenedApproval } from './approval.js';
import type { Answerer } from './answers.js';
import { approvalOpened, approvalSettled, type Question } from './events.js';
import { grantCreated, grantUsed, type GrantTerms } from './grants/events.js';
import { isOverdue, itsDecision, itsOpening } from './repository.js';

/** The log's lock is held meanwhile. Any more stay in the inbox. */
const mostAtOnce = 1000;

interface Terms {
  readonly by: Answerer;
  readonly selfApproval: boolean;
  readonly separated: boolean;
  /** Of the policy in force. */
  readonly revision: number;
}

const selectWaiting = (db: Db, fleet: string) =>
  db
    .selectFrom('approvals')
    .select('id')
    .where('status', '=', sql.lit('pending'))
    .where('fleet', '=', fleet)
    .where((eb) => eb.not(eb.parens(isOverdue)))
    .orderBy('seq')
    .limit(mostAtOnce);

/** The grants that answer every question, if they do. */
function grantsCovering(questions: readonly Question[], grants: readonly RecordedEvent<GrantTerms>[]) {
  const found = questions.map(({ covers }) => grants.find(({ data }) => data.cover === covers?.[data.scope]));
  return found.length > 0 && found.every((grant) => grant !== undefined) ? [...new Set(found)] : undefined;
}

/** For a decision's event: a grant cleared part of it, and has ended since. */
const lostGrant = sql`exists (
  select from jsonb_path_query(data, '$.findings[*].cleared.grant_id') as used
  where (select id from standing_grants where tenant_id = current_tenant() and id = (used #>> '{}')::uuid) is null)`;

/** For a decision's event: the key that asked has other labels now. */
const relabelled = sql`coalesce(data#>'{facts,labels}', '{}') <> ${labelsOfKey(sql.ref('approvals.key_id'))}`;

async function findCovered(
  db: Db,
  answered: OpenedApproval,
  grants: readonly RecordedEvent<GrantTerms>[],
  terms: Terms,
) {
  const session = grants[0]?.data.session;
  const rows = await selectWaiting(db, answered.fleet)
    .where(sql<boolean>`coalesce(first_covers && ${grants.map(({ data }) => data.cover)}::text[], true)`)
    .where((eb) => eb.and({ key_id: session?.key_id }))
    .select([
      eventAsJson(itsOpening).as('opening'),
      fromEvents<number>(itsDecision, sql`data->'policy_revision'`).as('revision'),
      fromEvents<number>(itsDecision, sql`jsonb_array_length(data->'findings')`).as('findings'),
      fromEvents<boolean>(itsDecision, lostGrant).as('lost'),
      fromEvents<boolean>(itsDecision, relabelled).as('relabelled'),
      keyIsRevoked(sql.ref('approvals.key_id')).as('revoked'),
    ])
    .execute();
  const covered = rows.flatMap(({ id, opening, revision, findings, lost, relabelled, revoked }) => {
    if (revoked || lost) return [];
    // A newer policy or other labels may find more in it, and a full list of findings may have left some out.
    if (revision !== terms.revision || relabelled || findings >= MAX_FINDINGS) return [];
    const { actor: asker, data: opened } = approvalOpened.parse(opening);
    if (session && session.name !== opened.session) return [];
    // Its record would name one approver where its demands took several.
    if (opened.demands && answered.approvals.length > 0) return [];
    const used = grantsCovering(opened.questions, grants);
    return used ? [{ id, used, asker, requestedBy: opened.requested_by }] : [];
  });
  if (terms.selfApproval) return covered;

  const requesters = new Map<string, Party>();
  const ofOthers = [];
  for (const request of covered) {
    const who = `${request.asker.key_id} ${request.requestedBy}`;
    const requester = requesters.get(who) ?? (await findRequester(db, request.asker, request.requestedBy));
    requesters.set(who, requester);
    if (!isSameParty(requester, terms.by.party, terms.separated)) ofOthers.push(request);
  }
  return ofOthers;
}

/** `recorded` is what the answer to `answered` appended. */
export async function settleMatching(
  tx: LogTransaction,
  answered: OpenedApproval,
  recorded: readonly RecordedEvent[],
  terms: Terms,
): Promise<void> {
  const outcome = recorded.find((event) => approvalSettled.is(event))?.data;
  if (outcome?.cause !== 'answer') return;
  const { fleet, fingerprint } = answered;
  // The comment is not copied, so that erasing one decision erases all of it.
  const settle = ({ id }: { id: string }): NewEvent =>
    approvalSettled({ ...outcome, approval_id: id, comment: undefined, answered_with: answered.id });

  if (outcome.status === 'denied' && fingerprint) {
    const duplicates = await selectWaiting(tx.db, fleet).where('fingerprint', '=', fingerprint).execute();
    await tx.append(terms.by.actor, ...duplicates.map(settle));
  }
  const grants = recorded.filter((event) => grantCreated.is(event));
  if (grants.length > 0) {
    const covered = await findCovered(tx.db, answered, grants, terms);
    const uses = covered.flatMap(({ used }) => used.map(({ id }) => grantUsed({ grant_id: id, fleet })));
    await tx.append(terms.by.actor, ...covered.map(settle), ...uses);
  }
}

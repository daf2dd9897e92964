/** Issues the keys for tokens that rules have vouched for, all in one commit. */
import { sql } from 'kysely';
import { secondsOf, type ShortLivedKey } from '#contract';
import { systemActor, type LogTransaction } from '#platform';
import { storableText, type Claims } from '../identity/claims.js';
import type { WorkloadRule } from '../identity/events.js';
import { RefusedAttempt } from '../identity/refused-attempts.js';
import { findSettings } from '../identity/settings.js';
import { newToken } from '../tokens.js';
import { tokenExchanged } from './events.js';
import { keyIdOf, labelsOf, runOf } from './key-terms.js';

export interface Vouched {
  readonly rule: WorkloadRule;
  readonly claims: Claims;
  readonly address: string;
  /** The very same token has just been exchanged, and that is on record. */
  readonly isRepeat: boolean;
}

const usualTtl = 3600;

function draftOf({ rule, claims, address, isRepeat }: Vouched, tenantId: string, now: Date) {
  const { id: workload_id, name, fleet, issuer, owner, env_type = 'local', unattended = false, ttl = usualTtl } = rule;
  const [id, labels, expires_in] = [keyIdOf(rule, claims), labelsOf(rule, claims), secondsOf(ttl) ?? usualTtl];
  const end = new Date(now.getTime() + expires_in * 1000);
  const expires_at = end.toISOString();
  const { token, credential } = newToken(tenantId, id, end);
  const subject = storableText(claims.get('sub')?.join() ?? '', 512, 'sub');
  const common = { workload_id, name, fleet, expires_at };
  return {
    credential,
    isRepeat,
    event: tokenExchanged({ ...common, key_id: id, issuer, subject, labels, run: runOf(claims), address }),
    row: { ...common, id, role: 'agent' as const, owner, env_type, unattended, labels: JSON.stringify(labels) },
    answer: { key: token, expires_at, expires_in },
  };
}

type Draft = ReturnType<typeof draftOf>;

async function store(
  tx: LogTransaction,
  drafts: readonly Draft[],
  known: readonly { id: string }[],
  now: Date,
): Promise<void> {
  if (drafts.length === 0) return;
  // A key that is new is recorded in any case, and by one of the exchanges that make it.
  const seen = new Set(known.map(({ id }) => id));
  const recorded = drafts.filter(({ isRepeat, row }) => {
    const isNew = !seen.has(row.id);
    seen.add(row.id);
    return isNew || !isRepeat;
  });
  const [first] = await tx.append(systemActor, ...recorded.map(({ event }) => event));
  const made = { seq: first?.seq ?? 0, created_at: now, groups: '[]', temporary: true };
  const rows = new Map(drafts.map(({ row }) => [row.id, { ...row, ...made }]));
  await tx.db
    .insertInto('keys')
    .values([...rows.values()])
    .onConflict((conflict) =>
      conflict
        .columns(['tenant_id', 'id'])
        .doUpdateSet({ expires_at: sql`greatest(keys.expires_at, excluded.expires_at)` }),
    )
    .execute();
  await tx.db
    .insertInto('credentials')
    .values(drafts.map(({ credential }) => credential))
    .execute();
}

/** The rules are read again under the log's lock, so that none that has been removed meanwhile leaves a key behind. */
export async function issueWorkloadKeys(
  tx: LogTransaction,
  vouched: readonly Vouched[],
): Promise<(ShortLivedKey | Error)[]> {
  const [{ workloads }, now] = [await findSettings(tx.db), await tx.now()];
  const drafts = vouched.map((each) => draftOf(each, tx.tenantId, now));
  const known = await tx.db
    .selectFrom('keys')
    .select(['id', 'revoked_at'])
    .where(
      'id',
      'in',
      drafts.map(({ row }) => row.id),
    )
    .execute();
  const refusalOf = ({ row }: Draft) => {
    if (!workloads.some(({ id }) => id === row.workload_id))
      return new RefusedAttempt('claims', `The rule "${row.name}" has just changed.`);
    return known.some(({ id, revoked_at }) => id === row.id && revoked_at)
      ? new RefusedAttempt('revoked', `Its id is ${row.id}.`)
      : undefined;
  };
  await store(
    tx,
    drafts.filter((draft) => !refusalOf(draft)),
    known,
    now,
  );
  return drafts.map((draft) => refusalOf(draft) ?? draft.answer);
}

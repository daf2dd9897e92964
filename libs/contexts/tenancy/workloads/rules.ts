/** Workload rules across a change of the settings: which stay the same rule, and the end of the others' keys. */
import { isDeepStrictEqual } from 'node:util';
import type { Actor, Workload } from '#contract';
import { newId, type LogTransaction } from '#platform';
import type { WorkloadRule } from '../identity/events.js';
import { workloadEnded } from './events.js';

/** What a rule vouches for, however it is spelled. */
const termsOf = ({
  issuer,
  audience,
  fleet,
  owner,
  claims,
  jwks,
  labels = {},
  env_type = 'local',
  unattended = false,
}: Workload) => ({
  issuer,
  audience,
  fleet,
  owner,
  labels,
  env_type,
  unattended,
  claims: new Map(Object.entries(claims).map(([claim, globs]) => [claim, new Set([globs].flat().map(String))])),
  fetchesKeys: !jwks,
});

/** Another `ttl`, or one more of the issuer's keys, takes nothing back that the rule has vouched for. */
function continues(before: Workload, after: Workload): boolean {
  if (before.name !== after.name) return false;
  const isKept = (key: object) => after.jwks?.keys.some((other) => isDeepStrictEqual(key, other));
  return isDeepStrictEqual(termsOf(before), termsOf(after)) && (before.jwks?.keys.every(isKept) ?? true);
}

export const rulesAfter = (before: readonly WorkloadRule[], wanted: readonly Workload[], now: Date): WorkloadRule[] =>
  wanted.map((rule) => {
    const { id = newId(), created_at = now.toISOString() } = before.find((old) => continues(old, rule)) ?? {};
    return { ...rule, id, created_at };
  });

/** A commit checks its key's row, so no replica decides for these keys once this has committed. */
export async function endKeysOfRules(
  tx: LogTransaction,
  by: Actor,
  before: readonly WorkloadRule[],
  after: readonly WorkloadRule[],
): Promise<void> {
  const now = await tx.now();
  for (const { id, name, fleet } of before.filter((old) => !after.some((rule) => rule.id === old.id))) {
    await tx.db
      .updateTable('keys')
      .set({ revoked_at: now })
      .where('workload_id', '=', id)
      // The others are refused anyway, even by a replica whose clock is minutes behind.
      .where('expires_at', '>', new Date(now.getTime() - 600_000))
      .where('revoked_at', 'is', null)
      .execute();
    await tx.append(by, workloadEnded({ workload_id: id, name, fleet }));
  }
}

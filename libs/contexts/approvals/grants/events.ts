/** What happens to a grant. None of it holds a request's text, so it outlives the erasure of its approval. */
import type { Finding, Scope } from '#contract';
import { defineEvent, type NewEvent } from '#platform';

export interface GrantTerms {
  approval_id: string;
  fleet: string;
  rule: string;
  scope: Scope;
  /** A keyed hash of the fleet, the rule and, under the scope `exact`, the raw invocation and its directory. */
  cover: string;
  /** For a `session` grant. `name` is a keyed hash; `idle` is in seconds. */
  session?: { key_id: string; name: string; idle: number };
  expires_at: string | null;
}

/** Its id is the grant's, and its actor the owner. */
export const grantCreated = defineEvent<GrantTerms>('grant.created', { version: 1 });

export const grantUsed = defineEvent<{ grant_id: string; fleet: string }>('grant.used', { version: 1 });

/** A grant that is `expired` or `void` had stopped counting before this event. */
type Ending = 'revoked' | 'session_ended' | 'key_revoked' | 'expired' | 'void';

export const grantRevoked = defineEvent<{ grant_id: string; fleet: string; cause: Ending }>('grant.revoked', {
  version: 1,
});

export function grantsUsed(fleet: string, findings: readonly Finding[]): NewEvent[] {
  const ids = new Set(findings.flatMap(({ cleared }) => cleared?.grant_id ?? []));
  return [...ids].map((id) => grantUsed({ grant_id: id, fleet }));
}

/** What happens to a grant. None of it holds a request's text, so it outlives the erasure of its approval. */
import { z } from 'zod';
import { Scope, type Finding } from '#contract';
import { defineEvent, type NewEvent } from '#platform';
import { Holder } from '#tenancy';

const GrantTerms = z.object({
  approval_id: z.string(),
  fleet: z.string(),
  rule: z.string(),
  scope: Scope,
  /** A keyed hash of the fleet, the rule and, under the scope `exact`, the raw invocation and its directory. */
  cover: z.string(),
  /** For a `session` grant. `name` is a keyed hash; `idle` is in seconds. */
  session: z.object({ key_id: z.string(), name: z.string(), idle: z.number() }).optional(),
  expires_at: z.string().nullable(),
  /** Where there were several, or one who had signed in: each, with when they answered. */
  approvers: z.array(Holder.extend({ at: z.string() })).optional(),
});
export type GrantTerms = z.infer<typeof GrantTerms>;

/** Its id is the grant's, and its actor the owner. */
export const grantCreated = defineEvent('grant.created', GrantTerms);

const OfGrant = z.object({ grant_id: z.string(), fleet: z.string() });

export const grantUsed = defineEvent('grant.used', OfGrant);

/** A grant that is `expired` or `void` had stopped counting before this event. */
const Ending = z.enum(['revoked', 'session_ended', 'key_revoked', 'access_ended', 'fleet_closed', 'expired', 'void']);
export const grantRevoked = defineEvent('grant.revoked', OfGrant.extend({ cause: Ending }), { restricts: true });

export function grantsUsed(fleet: string, findings: readonly Finding[]): NewEvent[] {
  const ids = new Set(findings.flatMap(({ cleared }) => cleared?.grant_id ?? []));
  return [...ids].map((id) => grantUsed({ grant_id: id, fleet }));
}

/** One of its approvers may have left while the request waited for the others. */
export const tookSeveral = ({ approvers = [] }: GrantTerms): boolean => approvers.length > 1;

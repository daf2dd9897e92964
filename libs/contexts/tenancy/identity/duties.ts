/** What a fleet's admin may not do: set groups, and more once duties are separated. */
import { sql } from 'kysely';
import { Refusal } from '#contract';
import { maskText } from '#engine';
import type { Db } from '#platform';
import type { Caller } from '../caller.js';

export async function dutiesAreSeparated(db: Db): Promise<boolean> {
  const separated = sql<boolean>`settings->'separation_of_duties'`.as('separated');
  return (await db.selectFrom('identity_settings').select(separated).executeTakeFirst())?.separated ?? false;
}

/** `what` completes "a fleet's admin cannot …". */
export async function requireNotSeparated(db: Db, { fleet }: Pick<Caller, 'fleet'>, what: string): Promise<void> {
  if (fleet === null || !(await dutiesAreSeparated(db))) return;
  throw new Refusal(
    'forbidden',
    `This organisation separates duties, so a fleet's admin cannot ${what}. Ask one of the organisation's admins.`,
  );
}

/** Undefined for none. */
export function groupsToStore({ fleet }: Pick<Caller, 'fleet'>, groups: readonly string[] = []): string[] | undefined {
  if (groups.length === 0) return undefined;
  if (fleet !== null) throw new Refusal('forbidden', "groups: only one of the organisation's admins can set them.");
  if (groups.some((group) => maskText(group) !== group))
    throw new Refusal('invalid', 'groups: one looks like a credential, and a group is stored for ever.');
  return [...new Set(groups)];
}

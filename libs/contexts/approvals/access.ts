/** Whose approvals and grants a caller may touch: an agent its own key's, anybody else those of the fleets that the key acts on. */
import type { Caller } from '#tenancy';

/** The values that a row must have, in the form that Kysely's `eb.and` takes. An undefined one may be anything. */
export const accessFilter = ({ actor, fleet }: Pick<Caller, 'actor' | 'fleet'>) => ({
  fleet: fleet ?? undefined,
  key_id: actor.type === 'agent' ? actor.key_id : undefined,
});

/** For a row that was read on behalf of many callers. */
export const canAccess = (caller: Caller, row: Record<keyof ReturnType<typeof accessFilter>, unknown>): boolean =>
  Object.entries(accessFilter(caller)).every(
    ([column, value]) => value === undefined || Reflect.get(row, column) === value,
  );

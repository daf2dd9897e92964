/** Whether two names, keys or sign-ins are one person. Where that is in doubt, they are. */
import { z } from 'zod';

/** Somebody who has signed in has an `id`. Anybody else is known by the name that an admin typed. */
export const Holder = z.object({
  name: z.string(),
  id: z.string().optional(),
  aliases: z.array(z.string()).optional(),
});
export type Holder = z.infer<typeof Holder>;

/** One side of an approval: whoever asks, or one who answers. */
export const Party = z.object({
  holders: z.array(Holder),
  /** Who issued its key, who issued theirs, and so on. They count once duties are separated. */
  issuers: z.array(Holder),
  /** The holder of the operator's key from which all those descend. */
  founder: Holder.optional(),
});
export type Party = z.infer<typeof Party>;

const namesOf = ({ name, aliases = [] }: Holder) =>
  [name, ...aliases].map((each) => each.normalize('NFKC').trim().toLowerCase());

export const isSameHolder = (one: Holder, other: Holder): boolean =>
  one.id !== undefined && other.id !== undefined
    ? one.id === other.id
    : namesOf(one).some((name) => namesOf(other).includes(name));

const meet = (some: readonly Holder[], others: readonly (Holder | undefined)[]) =>
  some.some((one) => others.some((other) => other && isSameHolder(one, other)));

export function isSameParty(one: Party, other: Party, separated: boolean): boolean {
  if (!separated) return meet(one.holders, other.holders);
  return (
    meet([...one.holders, ...one.issuers], [...other.holders, ...other.issuers]) ||
    meet(one.holders, [other.founder]) ||
    meet(other.holders, [one.founder])
  );
}

/**
 * `line` is a holder and then each one's issuer. Every issued key descends from a founder, so that person is left out of
 * the issuers unless they issued this very key. Otherwise nobody would be a second person.
 */
export function partyOf(line: readonly Holder[], endsAtOperator: boolean): Party {
  const founder = endsAtOperator ? line.at(-1) : undefined;
  const issuers = line.slice(1).filter((issuer, at) => at === 0 || !founder || !isSameHolder(issuer, founder));
  return { holders: line.slice(0, 1), issuers, founder };
}

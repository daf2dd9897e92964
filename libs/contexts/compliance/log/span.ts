/** Spans of the log. Times never fall along a log, so a span of time is a span of `seq`. */
import { sql } from 'kysely';
import { Refusal } from '#contract';
import { firstSeqAt, fromEvents, readHead, type Db, type Span } from '#platform';

interface Times {
  readonly from?: string | null;
  readonly to?: string | null;
}

export const sizeOf = ({ first, last }: Span): number => last - first + 1;

export const within = ({ first, last }: Span, column = 'seq') =>
  sql<boolean>`${sql.ref(column)} between ${first} and ${last}`;

export const among = (seqs: readonly number[], column = 'seq') =>
  sql<boolean>`${sql.ref(column)} = any(${seqs}::bigint[])`;

export async function spanOf(db: Db, { from, to }: Times): Promise<Span> {
  if (from && to && Date.parse(from) > Date.parse(to))
    throw new Refusal('invalid', `from: ${from} is later than to, which is ${to}.`);
  // Nothing was logged before 1970, and Postgres does not know every year that RFC 3339 can spell.
  const seqAt = (time: string) => firstSeqAt(db, new Date(Math.min(Math.max(Date.parse(time), 0), Date.UTC(9999, 0))));
  const first = from ? await seqAt(from) : 1;
  const last = to ? (await seqAt(to)) - 1 : (await readHead(db)).seq;
  return { first, last };
}

export const timeOf = async (db: Db, seq: number): Promise<string> =>
  (await db.selectNoFrom(fromEvents<Date>({ seq }, sql`at`).as('at')).executeTakeFirstOrThrow()).at.toISOString();

/** For a report, which always has both ends: by default it covers `days` up to now. */
export async function periodOf(db: Db, times: Times, days: number): Promise<Span & { from: string; to: string }> {
  const end = times.to ? Date.parse(times.to) : (await readHead(db)).now.getTime() + 1;
  const to = new Date(end).toISOString();
  const from = new Date(times.from ?? end - days * 86_400_000).toISOString();
  return { from, to, ...(await spanOf(db, { from: times.from ?? from, to: times.to ?? to })) };
}

/** Cuts a span into parts that are each short enough for one transaction. */
export function* partsOf({ first, last }: Span, size: number): Generator<Span> {
  for (let from = first; from <= last; from += size) yield { first: from, last: Math.min(from + size - 1, last) };
}

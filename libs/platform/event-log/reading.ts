/** Reads a tenant's log. Nothing outside this folder queries `events` or `heads`. */
import { expressionBuilder, sql, type Expression } from 'kysely';
import type { LogEvent } from '#contract';
import type { Db } from '../database/database.js';
import type { Tables } from '../database/tables.js';
import type { RecordedEvent } from './event.js';
import { parseEvent, type EventType, type StoredEvent } from './registry.js';

/** A stretch of the log. Both ends count, and it is empty when `last` is `first - 1`. */
export interface Span {
  readonly first: number;
  readonly last: number;
}

/** One value, any of several, or a qualified column of the query around a sub-select. */
type Match<Value> = Value | readonly Value[] | Expression<unknown>;

/** Which events are wanted. All that is given must hold. */
export interface EventFilter {
  readonly id?: Match<string>;
  readonly seq?: Match<number>;
  readonly stream?: Match<string>;
  readonly types?: readonly { readonly type: string }[];
  readonly span?: Span;
  /** Those with a higher `seq`. */
  readonly after?: number;
  /** A condition on an event as it is stored, and so in any of its versions. */
  readonly where?: Expression<unknown>;
}

export type Order = 'asc' | 'desc';

interface Slice {
  readonly order: Order;
  readonly limit?: number;
}

export const newest: Slice = { order: 'desc', limit: 1 };

function select<Row>(columns: Expression<unknown>, filter: EventFilter, slice?: Slice) {
  const { id, seq, stream, types, span, after, where } = filter;
  const conditions = [
    ...Object.entries({ id, seq, stream })
      .filter(([, value]) => value !== undefined)
      .map(([column, value]) => sql`${sql.ref(column)} = ${Array.isArray(value) ? sql`any(${value})` : value}`),
    types && sql`type in (${sql.join(types.map(({ type }) => sql.lit(type)))})`,
    span && sql`seq between ${span.first} and ${span.last}`,
    after !== undefined && sql`seq > ${after}`,
    where && sql`(${where})`,
  ].filter(Boolean);
  const end = slice ? sql`order by seq ${sql.raw(slice.order)} limit ${slice.limit ?? null}` : sql``;
  return sql<Row>`select ${columns} from events where ${sql.join([sql`tenant_id = current_tenant()`, ...conditions], sql` and `)} ${end}`;
}

async function read<Column extends keyof LogEvent>(db: Db, columns: Column[], filter: EventFilter, slice?: Slice) {
  type Row = Omit<Pick<LogEvent, Column>, 'at'> & { seq: number; at: Date };
  const { rows } = await select<Row>(sql.raw(columns.join()), filter, slice).execute(db);
  // Sorted here, or a planner without statistics would walk the tenant's whole log to get them in order.
  if (!slice) rows.sort((one, other) => one.seq - other.seq);
  return rows.map((row) => ({ ...row, at: row.at.toISOString() }));
}

const parsedColumns = ['seq', 'id', 'type', 'version', 'at', 'actor', 'data'] as const;

/** Parsed, in their current version, and oldest first by default. */
export const readEvents = async (db: Db, filter: EventFilter, slice?: Slice): Promise<RecordedEvent[]> =>
  (await read(db, [...parsedColumns], filter, slice)).map(parseEvent);

/** The same for one type, without those that have been erased. */
export async function readEventsOf<Data>(db: Db, type: EventType<Data>, filter: EventFilter, slice?: Slice) {
  // Beside a key, the type would only tempt the planner to read every event that has it.
  const types = (filter.id ?? filter.seq) ? undefined : [type];
  return (await readEvents(db, { ...filter, types }, slice)).filter(type.is);
}

/** Exactly as they were hashed: for checks of the hash chain, signed exports and the events API. */
export const readStoredEvents = (db: Db, filter: EventFilter, slice?: Slice): Promise<LogEvent[]> =>
  read(db, [...parsedColumns, 'salt', 'digest', 'prev_hash', 'hash'], filter, slice);

/** Where and when they are in the log, without their data. */
export const readPositions = (db: Db, filter: EventFilter, slice?: Slice) =>
  read(db, ['seq', 'at', 'hash'], filter, slice);

/** Those of these ids that an event has. */
export const findLoggedIds = async (db: Db, ids: readonly string[]): Promise<Set<string>> =>
  new Set((await read(db, ['seq', 'at', 'id'], { id: ids })).map(({ id }) => id));

/**
 * A sub-select, for a search or a sum over more than is worth fetching. Unlike a join, it is one look-up by key whatever
 * the planner expects. `value` sees events as they are stored, and so in any of their versions.
 */
export const fromEvents = <Value>(filter: EventFilter, value: Expression<unknown>, slice?: Slice) =>
  sql<Value>`(${select(value, filter, slice)})`;

/** For `fromEvents`: the row, as an argument of an SQL function. On Citus a bare `events` has the type of its shard. */
export const eventRow = sql`row(events.*)::events`;

/** A sub-select of one whole event, for its type's `parse`. `blanked` replaces large members that are not needed. */
export function eventAsJson(filter: EventFilter, { slice, blanked }: { slice?: Slice; blanked?: object } = {}) {
  const data = blanked ? sql`data || ${JSON.stringify(blanked)}::jsonb` : sql`data`;
  const event = sql`json_build_object('seq', seq, 'id', id, 'type', type, 'version', version, 'actor', actor, 'data', ${data},
    'at', to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'))`;
  return fromEvents<StoredEvent | null>(filter, event, slice);
}

const batchBytes = 4 * 1024 * 1024;

/** The stored size is free to read, but says little of a value that was compressed. */
const size = sql`case when pg_column_compression(data) is null then pg_column_size(data) else octet_length(data::text) end`;

/** One event can be megabytes, so whoever reads many stops at the one that fills a batch. Undefined if they all fit. */
export async function seqAtByteLimit(db: Db, filter: EventFilter, order: Order = 'asc'): Promise<number | undefined> {
  const total = sql`sum(${size}) over (order by seq ${sql.raw(order)} rows unbounded preceding)`;
  const running = fromEvents<{ seq: number; total: number }>(filter, sql`seq, ${total} as total`);
  const overLimit = db.selectFrom(running.as('running')).select('seq').where('total', '>', batchBytes);
  return (await overLimit.orderBy('seq', order).limit(1).executeTakeFirst())?.seq;
}

/** The `seq` of the first event at or after a moment; one past the head if there is none. */
export async function firstSeqAt(db: Db, moment: Date | string): Promise<number> {
  const { seq } = await db
    .selectNoFrom(sql<number>`first_seq_at(current_tenant(), ${moment})`.as('seq'))
    .executeTakeFirstOrThrow();
  return seq;
}

/** How long each tenant's log is, to join under the name `head`. */
export const headRows = expressionBuilder<Tables>()
  .selectFrom('heads')
  .select(['tenant_id', 'seq as head_seq'])
  .as('head');

const selectHead = (db: Db) => db.selectFrom('heads').select(['seq', 'hash', sql<Date>`clock_timestamp()`.as('now')]);

/** The head of the log, with the database's clock. */
export const readHead = (db: Db) => selectHead(db).select('policy_epoch as epoch').executeTakeFirstOrThrow();

/** The head and the `seq` of the newest event, in one statement, so that an append cannot come between them. */
export const readEnd = (db: Db) =>
  selectHead(db)
    .select(sql<number | null>`(select max(seq) from events where tenant_id = current_tenant())`.as('newest'))
    .executeTakeFirstOrThrow();

/** Projections turn events into tables, in the transaction that appends them and again on a rebuild. */
import { sql } from 'kysely';
import type { Db } from '../database/database.js';
import type { Tables } from '../database/tables.js';
import type { RecordedEvent } from './event.js';
import type { Span } from './reading.js';
import type { EventType } from './registry.js';
import type { LogTransaction } from './transaction.js';

export interface Handler {
  readonly type: string;
  readonly takesRuns?: boolean;
  /** Is given one event, unless every handler of the type takes runs. */
  handle(tx: LogTransaction, events: readonly RecordedEvent[]): Promise<unknown>;
}

export const on = <Data>(
  eventType: EventType<Data>,
  handle: (tx: LogTransaction, event: RecordedEvent<Data>) => Promise<unknown>,
): Handler => ({
  type: eventType.type,
  async handle(tx, events) {
    for (const event of events) if (eventType.is(event)) await handle(tx, event);
  },
});

/** Takes neighbouring events of one type together, so that the log's lock is not held for a round trip each. */
export const onRun = <Data>(
  eventType: EventType<Data>,
  handle: (tx: LogTransaction, events: readonly RecordedEvent<Data>[]) => Promise<unknown>,
): Handler => ({
  type: eventType.type,
  takesRuns: true,
  async handle(tx, run) {
    const events = run.filter((event) => eventType.is(event));
    if (events.length > 0) await handle(tx, events);
  },
});

export const replayInDatabase = ({ type }: Pick<Handler, 'type'>): Handler => ({
  type,
  async handle({ db, tenantId }, events) {
    for (const { seq } of events) await sql`select replay_event(${tenantId}, ${seq})`.execute(db);
  },
});

export interface Projection {
  /** Emptied before a rebuild. */
  readonly tables: readonly (keyof Tables)[];
  /** Does the same for a table that also has rows which no event made. */
  clear?(db: Db): Promise<unknown>;
  /** They read nothing but their event and projections, and never the clock. */
  readonly handlers: readonly Handler[];
  /** Events that come with a decision. The SQL function `project_event` applies them, which spares it a transaction. */
  readonly inDatabase?: readonly Pick<Handler, 'type'>[];
  /** For a table with a row for each event: makes those of one range again, so that the head is held only briefly. */
  reindex?(db: Db, span: Span): Promise<unknown>;
}

export class Handlers {
  private readonly byType = new Map<string, Handler[]>();

  add(handlers: readonly Handler[]): void {
    for (const handler of handlers) this.byType.set(handler.type, [...(this.byType.get(handler.type) ?? []), handler]);
  }

  get types(): string[] {
    return [...this.byType.keys()];
  }

  has(type: string): boolean {
    return this.byType.has(type);
  }

  async run(tx: LogTransaction, events: readonly RecordedEvent[]): Promise<void> {
    let run: RecordedEvent[] = [];
    for (const [index, event] of events.entries()) {
      const handlers = this.byType.get(event.type) ?? [];
      run.push(event);
      if (events[index + 1]?.type === event.type && handlers.every(({ takesRuns }) => takesRuns)) continue;
      for (const handler of handlers) await handler.handle(tx, run);
      run = [];
    }
  }
}

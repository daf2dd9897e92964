/** A turn at one tenant's log. Its head is locked, so what is loaded here stays true until the commit. */
import { sql } from 'kysely';
import type { Actor } from '#contract';
import { currentTraceparent } from '#telemetry';
import type { Db } from '../database/database.js';
import type { OutboxJob } from '../jobs/job.js';
import { draft, jobsOf, outcomesOf, payloadOf, type Receipt } from './append.js';
import { storeFormat, type Decider, type NewEvent, type RecordedEvent } from './event.js';
import type { Handlers } from './projection.js';
import { readHead, selectEvents, toLogEvent } from './reading.js';

/** Where an aggregate is loaded from: the name of a stream, or all events of some types. */
type Source = string | readonly { readonly type: string }[];

export class LogTransaction {
  /** The jobs to queue once this has committed. */
  readonly dueJobs: OutboxJob[] = [];
  readonly appended: RecordedEvent[] = [];

  constructor(
    readonly db: Db,
    readonly tenantId: string,
    private readonly projections: Handlers,
    private readonly reactions: Handlers,
  ) {}

  /** The database's clock, which every replica shares. */
  async now(): Promise<Date> {
    return (await readHead(this.db)).now;
  }

  async load<State>(source: Source, decider: Decider<State, never>): Promise<State> {
    const events = selectEvents(this.db);
    const wanted =
      typeof source === 'string'
        ? events.where('stream', '=', source)
        : events.where(
            'type',
            'in',
            source.map(({ type }) => type),
          );
    // Sorted here, or a planner without statistics would walk the tenant's whole log to get them in order.
    const rows = (await wanted.execute()).sort((one, other) => one.seq - other.seq);
    return rows.reduce((state, row) => decider.evolve(state, toLogEvent(row)), decider.initialState());
  }

  /** Loads an aggregate, decides, and appends. */
  async decide<State, Command>(
    source: Source,
    decider: Decider<State, Command>,
    command: Command,
    actor: Actor,
  ): Promise<RecordedEvent[]> {
    return this.append(actor, ...decider.decide(command, await this.load(source, decider)));
  }

  async append(actor: Actor, ...events: NewEvent[]): Promise<RecordedEvent[]> {
    if (events.length === 0) return [];
    const drafts = [draft({ actor, events }, currentTraceparent())];
    const call = sql<Receipt>`append_events(${this.tenantId}, ${storeFormat}, null, ${payloadOf(drafts)}, true, null)`;
    const { receipt } = await this.db.selectNoFrom(call.as('receipt')).executeTakeFirstOrThrow();
    const recorded = outcomesOf(drafts, receipt).flatMap((outcome) => (typeof outcome === 'string' ? [] : outcome));
    for (const event of recorded) this.appended.push(event);
    this.dueJobs.push(...jobsOf(receipt));
    await this.projections.run(this, recorded);
    await this.reactions.run(this, recorded);
    return recorded;
  }

  /** For projections: `cause` leaves a job owed until another event discharges it. Owing it twice changes nothing. */
  async enqueueJob(
    name: string,
    subject: string,
    cause: RecordedEvent,
    dueAt: Date | string = cause.at,
  ): Promise<void> {
    const traceparent = currentTraceparent();
    await this.db
      .insertInto('owed_jobs')
      .values({ name, subject, due_at: dueAt, traceparent })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    if (dueAt === cause.at) this.dueJobs.push({ tenantId: this.tenantId, name, subject, traceparent });
  }

  async completeJobs(name: string, ...subjects: string[]): Promise<void> {
    await this.db.deleteFrom('owed_jobs').where('name', '=', name).where('subject', 'in', subjects).execute();
  }
}

/** A transaction on one tenant's log. Its head is locked, so what is loaded here stays true until the commit. */
import { sql } from 'kysely';
import type { Actor } from '#contract';
import { currentTraceparent } from '#telemetry';
import type { Db } from '../database/database.js';
import type { OutboxJob } from '../jobs/job.js';
import { addJob, removeJobs } from '../jobs/outbox.js';
import { draft, jobsOf, outcomesOf, payloadOf, type Receipt } from './append.js';
import { storeFormat, type Decider, type NewEvent, type Position, type RecordedEvent } from './event.js';
import { readEvents, readHead } from './reading.js';

/** Where an aggregate is loaded from: the name of a stream, or all events of some types. */
type Source = string | readonly { readonly type: string }[];

export class LogTransaction {
  /** The jobs to queue once this has committed. */
  readonly dueJobs: OutboxJob[] = [];
  readonly appended: RecordedEvent[] = [];
  /** The newest of them that restricts. */
  restriction: Position | undefined;

  constructor(
    readonly db: Db,
    readonly tenantId: string,
    private readonly onAppend: (tx: LogTransaction, events: readonly RecordedEvent[]) => Promise<void>,
  ) {}

  /** The database's clock, which every replica shares. */
  async now(): Promise<Date> {
    return (await readHead(this.db)).now;
  }

  async load<State>(source: Source, decider: Decider<State, never>): Promise<State> {
    const events = await readEvents(this.db, typeof source === 'string' ? { stream: source } : { types: source });
    return events.reduce((state, event) => decider.evolve(state, event), decider.initialState());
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
    const restricting = recorded.findLast((_, index) => events[index]?.restricts);
    if (restricting) {
      const { seq, id, type, at } = restricting;
      this.restriction = { seq, id, type, at };
    }
    this.dueJobs.push(...jobsOf(receipt));
    await this.onAppend(this, recorded);
    return recorded;
  }

  /** For projections: the job stays in the outbox until another event completes it. Enqueuing it twice changes nothing. */
  async enqueueJob(
    name: string,
    subject: string,
    cause: RecordedEvent,
    dueAt: Date | string = cause.at,
  ): Promise<void> {
    const job = { tenantId: this.tenantId, name, subject, traceparent: currentTraceparent() };
    await addJob(this.db, job, dueAt);
    if (dueAt === cause.at) this.dueJobs.push(job);
  }

  async completeJobs(name: string, ...subjects: string[]): Promise<void> {
    await removeJobs(this.db, name, subjects);
  }

  /** The database allows it only for erasable types, and only while the event that records it is the newest. */
  async eraseData(seqs: readonly number[]): Promise<void> {
    const erase = sql`update events set data = null, salt = null
      where tenant_id = current_tenant() and seq = any(${seqs}) and salt is not null`;
    await erase.execute(this.db);
  }
}

/** One turn of a sink: it sends what the log held when the turn began, one batch at a time, and moves the cursor after each. */
import { SinkError, type Batch, type Destination, type Rejection } from '../destinations/destination.js';
import { after, bytesOf, firstBatch } from './batching.js';
import type { Lease, Position } from './lease.js';
import type { RecordReader } from './records.js';

const pageEvents = 1000;

/** Milliseconds, after which a sink with a backlog gives its place to those that wait. */
const longestTurn = 10_000;

/** Any receiver should take a record up to this size, so a 413 for one is the receiver's fault and nothing is left out. */
const ordinaryRecord = 64 * 1024;

const statusOf = (error: unknown) => (error instanceof SinkError ? error.details.status : undefined);

/** Some receivers say 400 for that. */
const mayBeTooLarge = ({ items }: Batch, error: unknown): boolean =>
  statusOf(error) === 413 || (statusOf(error) === 400 && items.some(({ bytes }) => bytes > ordinaryRecord));

export class Turn {
  /** What it has delivered, for the metrics. */
  readonly counts = { records: 0, rejected: 0 };
  private cursor: number;
  private maxBytes: number;
  private foundLimit: number | undefined;
  /** The batch that is on its way. */
  private sending: Batch | undefined;

  constructor(
    private readonly lease: Lease,
    private readonly position: Position,
    private readonly reader: RecordReader,
    private readonly destination: Destination,
  ) {
    this.cursor = position.delivered_seq;
    this.maxBytes = position.max_bytes ?? destination.maxBytes;
  }

  async run(): Promise<void> {
    const { head_seq: head, retry_through } = this.position;
    const deadline = performance.now() + longestTurn;
    let page: Batch = { first: this.cursor + 1, last: this.cursor, items: [] };
    for (let end = retry_through ?? head; ; end = head) {
      page = await this.filled(page, end);
      const { batch, rejection } = await this.sendStartOf(page);
      this.cursor = batch.last;
      this.counts.records += batch.items.length;
      this.counts.rejected += rejection?.count ?? 0;
      const [sent, caughtUp] = [batch.items.length > 0, batch.last === head];
      const progress = { through: batch.last, sent, caughtUp, rejection, maxBytes: this.foundLimit };
      const pause = caughtUp ? (this.destination.pauseSeconds ?? 0) : performance.now() > deadline ? 0 : undefined;
      if (!(await this.lease.advance(progress, pause))) return;
      page = after(page, batch.last);
    }
  }

  fail(error: SinkError): Promise<void> {
    return this.lease.fail(error, this.sending?.last ?? null);
  }

  /** Reads on before the page is empty, so that its last few records do not cost a request of their own. */
  private async filled(page: Batch, end: number): Promise<Batch> {
    const span = { first: page.last + 1, last: Math.min(end, this.cursor + pageEvents) };
    if (span.last < span.first || bytesOf(page) >= this.maxBytes) return page;
    const { last, items } = await this.reader.page(span);
    return { first: page.first, last, items: [...page.items, ...items] };
  }

  /** A batch that is refused as too large is halved until the receiver takes it. */
  private async sendStartOf(page: Batch): Promise<{ batch: Batch; rejection?: Rejection }> {
    for (;;) {
      const batch = firstBatch(page, this.maxBytes);
      try {
        return { batch, rejection: await this.send(batch) };
      } catch (error) {
        if (!mayBeTooLarge(batch, error)) throw error;
        const seq = batch.items[0]?.seq;
        if (seq === undefined || batch.items.some((item) => item.seq !== seq))
          this.foundLimit = this.maxBytes = Math.floor(bytesOf(batch) / 2);
        else if (this.destination.wholeRecordsOnly || bytesOf(batch) <= ordinaryRecord) throw error;
        else return { batch, rejection: await this.sendLargeRecord(batch, seq, error) };
      }
    }
  }

  /** It goes without its data. Otherwise an agent could stop the stream for good with one long command. */
  private async sendLargeRecord(batch: Batch, seq: number, refusal: unknown): Promise<Rejection | undefined> {
    // A 400 is about this record only if the receiver takes something else, and then refuses the record again.
    if (statusOf(refusal) === 400) {
      await this.destination.test();
      try {
        return await this.send(batch);
      } catch (error) {
        if (statusOf(error) !== 400) throw error;
      }
    }
    const message = `Event ${seq} was sent without its data: the endpoint refused its ${bytesOf(batch)} bytes.`;
    return (await this.send({ ...batch, items: await this.reader.shortened(seq) })) ?? { count: 1, message };
  }

  private async send(batch: Batch): Promise<Rejection | undefined> {
    if (batch.items.length === 0) return undefined;
    this.sending = batch;
    const rejection = await this.destination.send(batch);
    this.sending = undefined;
    return rejection ?? undefined;
  }
}

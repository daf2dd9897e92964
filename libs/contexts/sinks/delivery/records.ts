/** Reads a span of the log as a sink's records. */
import { ocsfRecords, readBatch, type Read } from '#compliance';
import type { LogEvent, SinkFormat } from '#contract';
import type { Span } from '#platform';
import type { Batch, Destination, Item } from '../destinations/destination.js';

/** A record, and what is left of it for a receiver that finds it too large. */
interface SinkRecord {
  readonly event: LogEvent;
  readonly whole: object;
  shortened(): object;
}

export class RecordReader {
  constructor(
    private readonly read: Read,
    private readonly tenantId: string,
    private readonly format: SinkFormat,
    private readonly destination: Destination,
  ) {}

  /** From the start of the span, as far as one read goes. */
  async page(span: Span): Promise<Batch> {
    const { records, last } = await this.recordsOf(span);
    return { first: span.first, last, items: records.map(({ event, whole }) => this.itemOf(event, whole)) };
  }

  async shortened(seq: number): Promise<Item[]> {
    const { records } = await this.recordsOf({ first: seq, last: seq });
    return records.map((record) => this.itemOf(record.event, record.shortened()));
  }

  private async recordsOf(span: Span): Promise<{ records: SinkRecord[]; last: number }> {
    const { events, filledAt: last = span.last } = await this.read((db) => readBatch(db, { span }));
    if (this.format === 'events') {
      const shortened = (event: LogEvent) => () => ({ ...event, data: null, salt: null, truncated: true });
      return { last, records: events.map((event) => ({ event, whole: event, shortened: shortened(event) })) };
    }
    const bySeq = new Map(events.map((event) => [event.seq, event]));
    const mapped = await ocsfRecords(this.read, events, { tenant_id: this.tenantId, fleet: null });
    const records = mapped.flatMap((whole) => {
      const event = bySeq.get(whole.metadata.sequence);
      const shortened = () => ({ ...whole, resources: undefined, unmapped: { truncated: true } });
      return event ? { event, whole, shortened } : [];
    });
    return { last, records };
  }

  private itemOf(event: LogEvent, record: object): Item {
    const { seq, id, type, at, hash } = event;
    const text = this.destination.encode(JSON.stringify(record), event);
    return { seq, id, type, at, hash, text, bytes: Buffer.byteLength(text) };
  }
}

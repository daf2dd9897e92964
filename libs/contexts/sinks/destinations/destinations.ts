/** Makes the destination of a sink. */
import { Injectable } from '@nestjs/common';
import { manifestLine, Signer } from '#compliance';
import type { NewSink } from '#contract';
import { GuardedHttp } from '#outbound';
import { Database, newId, type Span } from '#platform';
import type { Destination, SinkId } from './destination.js';
import { otlp } from './otlp.js';
import { Receiver } from './receiver.js';
import { s3 } from './s3.js';
import { splunk } from './splunk.js';
import { webhook } from './webhook.js';

@Injectable()
export class Destinations {
  constructor(
    private readonly http: GuardedHttp,
    private readonly database: Database,
    private readonly signer: Signer,
  ) {}

  of(sink: SinkId, config: NewSink, signal?: AbortSignal): Destination {
    const receiver = new Receiver(this.http, config, signal);
    switch (config.kind) {
      case 'webhook':
        return webhook(sink, config, receiver);
      case 'splunk':
        return splunk(sink, config, receiver);
      case 'otlp':
        return otlp(sink, config, receiver);
      case 's3':
        return s3(sink, config, receiver, (span) => this.manifestOf(sink, span));
    }
  }

  /** Made after the events were read, so it has the erasure behind each one that has lost its data. */
  private manifestOf({ tenantId }: SinkId, { first, last }: Span): Promise<string> {
    const created_at = new Date().toISOString();
    const contents = { id: newId(), created_at, from: null, to: null, first_seq: first, last_seq: last };
    return this.database.tenant(tenantId, (db) => manifestLine(db, this.signer, tenantId, contents));
  }
}

/** A sink's whole configuration: checked, kept encrypted, and shown only in part. */
import { Injectable } from '@nestjs/common';
import { Refusal, SinkOptions, type NewSink, type Sink, type SinkKind } from '#contract';
import { maskText } from '#engine';
import { GuardedHttp, OutboundError } from '#outbound';
import { EventLog, on, Vault, type Db, type LogTransaction } from '#platform';
import { rootKeyRotated } from '#tenancy';

export type ConfigOf<Kind extends SinkKind> = Extract<NewSink, { kind: Kind }>;

export const noSuchSink = (): Refusal => new Refusal('not-found', 'There is no such sink.');

/** A host that serves many buckets, so that the path has to name one. */
const sharedEndpoint = /^(?:s3[.-]|[^.]+$|[\d.]+$)/;

function checkBucket({ hostname, pathname, search, username, password }: URL): void {
  if (search || username || password || !/^(?:\/[\w.=-]+)*\/?$/.test(pathname))
    throw new Refusal(
      'invalid',
      'url: expected a bucket and a prefix of letters, digits and ./=_-, with no query and no user name.',
    );
  if (pathname === '/' && sharedEndpoint.test(hostname))
    throw new Refusal('invalid', 'url: it names no bucket. Add one, as in https://s3.eu-west-1.amazonaws.com/BUCKET.');
}

/** What may be shown and logged. */
export function shownOf(config: NewSink): Pick<Sink, 'name' | 'target' | 'options'> {
  const { origin, pathname } = new URL(config.url);
  return {
    name: maskText(config.name ?? config.kind),
    target: maskText(config.kind === 's3' ? origin + pathname : origin),
    options: SinkOptions.parse(config),
  };
}

@Injectable()
export class SinkConfigs {
  constructor(
    private readonly vault: Vault,
    private readonly http: GuardedHttp,
    log: EventLog,
  ) {
    log.react(on(rootKeyRotated, (tx) => this.reseal(tx)));
  }

  /** Refuses what the schema lets through but could never work. It asks neither DNS nor the receiver. */
  check(config: NewSink): void {
    const url = new URL(config.url);
    try {
      this.http.refuseObvious(url, { needsTls: true });
    } catch (error) {
      throw error instanceof OutboundError ? new Refusal('unprocessable', `url: ${maskText(error.message)}`) : error;
    }
    if (config.kind === 's3') checkBucket(url);
    for (const [name, value] of Object.entries(SinkOptions.parse(config)))
      if (typeof value === 'string' && maskText(value) !== value)
        throw new Refusal('invalid', `${name}: this looks like a secret, and it would be kept in the log.`);
    const headers = 'headers' in config ? Object.keys(config.headers ?? {}) : [];
    if ('token' in config && config.token && headers.some((name) => name.toLowerCase() === 'authorization'))
      throw new Refusal('invalid', 'token: it is sent as the Authorization header. Give one or the other.');
  }

  async keep({ db, tenantId }: LogTransaction, sink_id: string, config: NewSink): Promise<void> {
    const sealed = this.vault.seal('sink', tenantId, JSON.stringify(config));
    await db
      .insertInto('sink_secrets')
      .values({ sink_id, sealed })
      .onConflict((conflict) => conflict.columns(['tenant_id', 'sink_id']).doUpdateSet({ sealed }))
      .execute();
  }

  async read(db: Db, sinkId: string): Promise<NewSink> {
    const row = await db.selectFrom('sink_secrets').selectAll().where('sink_id', '=', sinkId).executeTakeFirst();
    if (!row) throw noSuchSink();
    return JSON.parse(this.vault.unseal('sink', row.tenant_id, row.sealed));
  }

  private async reseal({ db, tenantId }: LogTransaction): Promise<void> {
    for (const { sink_id, sealed } of await db.selectFrom('sink_secrets').selectAll().execute())
      await db
        .updateTable('sink_secrets')
        .set({ sealed: this.vault.reseal('sink', tenantId, sealed) })
        .where('sink_id', '=', sink_id)
        .execute();
  }
}

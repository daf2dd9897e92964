/** `Idempotency-Key`: a retry finds the event of its first attempt, and leaves no second one. */
import { Injectable } from '@nestjs/common';
import { Refusal } from '#contract';
import { Database, type Db } from '../database/database.js';
import { Marks } from '../failover/marks.js';
import { Jobs } from '../jobs/jobs.js';
import type { RootKey } from '../secrets/root-key.js';
import { Vault } from '../secrets/vault.js';
import type { Idempotency } from './append.js';
import { EventLog } from './event-log.js';
import type { RecordedEvent } from './event.js';
import { firstSeqAt, readEvents, readHead } from './reading.js';
import type { LogTransaction } from './transaction.js';

const keptFor = 24 * 3600 * 1000;
const wellFormed = /^[\x20-\x7e]{1,255}$/;

const purpose = 'idempotency';

/** Seconds for which a record may exist: a job removes it, and may run only once a day. */
const existsFor = (2 * keptFor) / 1000;

/** A first attempt may have been made under another root key, and then has one of the `otherFingerprints`. */
type Identified = Idempotency & { readonly otherFingerprints?: readonly string[] };

interface Attempt {
  readonly tenantId: string;
  readonly idempotency?: Idempotency;
}

@Injectable()
export class IdempotencyStore {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly vault: Vault,
    private readonly marks: Marks,
    jobs: Jobs,
  ) {
    jobs.define({ name: 'forget-idempotency-keys', scheduled: true, run: ({ tenantId }) => this.forgetOld(tenantId) });
  }

  /** Both halves are keyed hashes: the request is raw, and the caller may have put anything in its key. */
  identify(tenantId: string, keyId: string, idempotencyKey: string, request: unknown): Identified {
    if (!wellFormed.test(idempotencyKey))
      throw new Refusal('invalid', 'Idempotency-Key: expected 1 to 255 printable ASCII characters.');
    const { vault } = this;
    const text = JSON.stringify(request);
    const under = (key: RootKey) => key.keyedHash(purpose, tenantId, text).slice(0, 32);
    const others = vault.keys.length > 1 ? vault.recent(existsFor).filter((key) => key !== vault.current) : undefined;
    return {
      key: vault.stableHash(purpose, tenantId, keyId + idempotencyKey).slice(0, 32),
      fingerprint: under(vault.current),
      otherFingerprints: others?.map(under),
    };
  }

  /** The first event of an earlier attempt, unless there was none or it has been forgotten. */
  async firstEvent({ tenantId, idempotency }: Attempt): Promise<RecordedEvent | undefined> {
    const first = idempotency && (await this.database.tenant(tenantId, (db) => findFirst(db, idempotency)));
    // The attempt that made it may never have heard of its commit.
    if (first) this.marks.note(tenantId, 'event', first);
    return first;
  }

  /** As `EventLog.transact`, but a retry is answered by `repeat`, from the first event that `work` appended before. */
  transact<T>(
    { tenantId, idempotency }: Attempt,
    work: (tx: LogTransaction) => Promise<T>,
    repeat: (first: RecordedEvent, db: Db) => T | Promise<T>,
  ): Promise<T> {
    if (!idempotency) return this.log.transact(tenantId, work);
    return this.log.transact(tenantId, async (tx) => {
      const earlier = await findFirst(tx.db, idempotency);
      if (earlier) return repeat(earlier, tx.db);
      const result = await work(tx);
      const [first] = tx.appended;
      if (first) {
        const { key, fingerprint } = idempotency;
        const record = { key, fingerprint, tenant_id: tenantId, seq: first.seq };
        await tx.db.insertInto('idempotency_keys').values(record).execute();
      }
      return result;
    });
  }

  private async forgetOld(tenantId: string): Promise<void> {
    const forget = async (db: Db) => {
      const { now } = await readHead(db);
      const firstKept = await firstSeqAt(db, new Date(now.getTime() - keptFor));
      await db.deleteFrom('idempotency_keys').where('seq', '<', firstKept).execute();
    };
    await this.database.tenant(tenantId, forget, 'long');
  }
}

async function findFirst(
  db: Db,
  { key, fingerprint, otherFingerprints = [] }: Identified,
): Promise<RecordedEvent | undefined> {
  const row = await db.selectFrom('idempotency_keys').selectAll().where('key', '=', key).executeTakeFirst();
  if (row && ![fingerprint, ...otherFingerprints].includes(row.fingerprint)) {
    throw new Refusal(
      'unprocessable',
      'This Idempotency-Key was already used for a different request. Use a new key for each request.',
    );
  }
  return row && (await readEvents(db, { seq: row.seq }))[0];
}

/** The `repeat` of a command whose answer holds a secret that is shown once. */
export const refuseRepeat =
  (what: string, remedy: string) =>
  ({ id }: RecordedEvent): never => {
    const message = `An earlier attempt already made this ${what}, and its secret cannot be shown again. ${remedy}`;
    throw new Refusal('conflict', message, { id });
  };

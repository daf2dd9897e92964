/** `Idempotency-Key`: a retry gets the first answer, and leaves no second event. */
import { Injectable } from '@nestjs/common';
import { Refusal, type Decision, type LiveRequest } from '#contract';
import { Database, findRepeat, firstSeqAt, Jobs, readHead, Vault, type Db, type Idempotency } from '#store';
import type { Principal } from '#tenancy';
import { decisionMade, toDecision } from './events.js';

const keptFor = 24 * 3600 * 1000;
const wellFormed = /^[\x20-\x7e]{1,255}$/;

@Injectable()
export class Repeats {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    jobs: Jobs,
  ) {
    jobs.define({ name: 'forget-idempotency-keys', scheduled: true, run: ({ tenantId }) => this.forgetOld(tenantId) });
  }

  /** Both halves are keyed hashes: the request is raw, and the caller may have put anything in its key. */
  idempotencyOf({ tenantId, key }: Principal, idempotencyKey: string, request: LiveRequest): Idempotency {
    if (!wellFormed.test(idempotencyKey))
      throw new Refusal('invalid', 'Idempotency-Key: expected 1 to 255 printable ASCII characters.');
    const hash = (text: string) => this.vault.keyedHash('idempotency', tenantId, text).slice(0, 32);
    return { key: hash(key.id + idempotencyKey), fingerprint: hash(JSON.stringify(request)) };
  }

  /** Undefined if the key has been forgotten in the meantime. */
  async firstAnswer(tenantId: string, { key, fingerprint }: Idempotency): Promise<Decision | undefined> {
    const first = await this.database.tenant(tenantId, (db) => findRepeat(db, key));
    if (!first) return undefined;
    if (first.fingerprint !== fingerprint) {
      throw new Refusal(
        'unprocessable',
        'This Idempotency-Key was already used for a different request. Use a new key for each request.',
      );
    }
    if (!decisionMade.is(first.event))
      throw new Refusal('gone', 'The decision that this Idempotency-Key was used for has been erased.');
    return toDecision(first.event);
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

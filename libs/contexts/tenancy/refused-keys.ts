/** Keys that were turned away, and the trace of them that an admin can read. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal, type Key } from '#contract';
import { EventLog, systemActor } from '#platform';
import { Telemetry } from '#telemetry';
import { isSingleSignOn } from './caller.js';
import { keyRefused, type RefusalCause } from './events.js';

const messages: Record<RefusalCause, string> = {
  unknown: 'This key is not known here.',
  revoked: 'This key has been revoked.',
  expired: 'This key has expired.',
};

function messageOf(cause: RefusalCause, key?: Key): string {
  if (key && isSingleSignOn(key))
    return 'This sign-in has been ended. Sign in again, in the console or with "gatehouse login".';
  const remedy = key?.person_id ? ' Its owner must sign in again, with "gatehouse login".' : '';
  return messages[cause] + remedy;
}

export class RefusedKey extends Refusal {
  /** `tenantId` is given when the key names a tenant that exists. */
  constructor(
    readonly reason: RefusalCause,
    readonly tenantId?: string,
    readonly key?: Key,
  ) {
    super('unauthenticated', messageOf(reason, key));
  }
}

@Injectable()
export class RefusedKeys {
  /** Anybody can send a wrong key, so each key, and all unknown ones together, add one event an hour on a replica. */
  private readonly recorded = new LRUCache<string, true>({ max: 50_000, ttl: 3_600_000 });

  constructor(
    private readonly log: EventLog,
    private readonly telemetry: Telemetry,
  ) {}

  /** The refusal does not wait for its record. */
  record({ reason: cause, tenantId, key }: RefusedKey, address: string): void {
    const id = key?.id ?? tenantId;
    if (!tenantId || !id || this.recorded.has(id)) return;
    this.recorded.set(id, true);
    const event = keyRefused({ cause, key_id: key?.id, name: key?.name, fleet: key?.fleet ?? null, address });
    this.log
      .transact(tenantId, (tx) => tx.append(systemActor, event))
      .catch((error: unknown) => {
        this.recorded.set(id, true, { ttl: 10_000 });
        this.telemetry.logger.warn({ err: error, tenant: tenantId, key_id: key?.id }, 'could not record a refused key');
      });
  }
}

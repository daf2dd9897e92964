/** Sign-ins and exchanges that were turned away, and the trace of them that an admin can read. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal, refusalTexts, type AttemptCause } from '#contract';
import { maskText } from '#engine';
import { EventLog, systemActor, TokenBuckets } from '#platform';
import { Telemetry } from '#telemetry';
import type { exchangeRefused } from './events.js';

export class RefusedAttempt extends Refusal {
  /** `detail` is for the log alone: it may tell of the tenant's settings. `told` says only what the caller sent. */
  constructor(
    readonly reason: AttemptCause,
    readonly detail?: string,
    told = '',
  ) {
    super('unauthenticated', `${refusalTexts[reason]} ${told}`.trim(), { cause: reason });
  }
}

const longestDetail = 500;

@Injectable()
export class RefusedAttempts {
  /** Anybody can make an attempt, so a replica records three of a cause, and then one in twenty minutes. */
  private readonly allowances = new TokenBuckets({ max: 3, min: 0, perSecond: 1 / 1200 }, 'refused attempts');
  private readonly omitted = new LRUCache<string, number>({ max: 20_000 });

  constructor(
    private readonly log: EventLog,
    private readonly telemetry: Telemetry,
  ) {}

  /** For a `catch`. It records a `RefusedAttempt`, and throws any error on. */
  recording(type: typeof exchangeRefused, tenantId: string, address: string) {
    return async (error: unknown): Promise<never> => {
      if (!(error instanceof RefusedAttempt)) throw error;
      const id = `${tenantId} ${type.type} ${error.reason}`;
      const [allowance, omitted] = [this.allowances.of(id), this.omitted.get(id)];
      if (allowance.tokens < 1) {
        this.omitted.set(id, (omitted ?? 0) + 1);
        throw error;
      }
      allowance.tokens--;
      this.omitted.delete(id);
      const detail = error.detail && maskText(error.detail).slice(0, longestDetail);
      await this.log
        .transact(tenantId, (tx) => tx.append(systemActor, type({ cause: error.reason, detail, address, omitted })))
        .catch((fault: unknown) =>
          this.telemetry.logger.warn({ err: fault, tenant: tenantId }, 'could not record a refusal'),
        );
      throw error;
    };
  }
}

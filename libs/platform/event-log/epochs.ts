/** Each tenant's epoch as this process last read it, and a warning when the log behind it has been lost. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Telemetry } from '#telemetry';
import { Database } from '../database/database.js';
import type { Epoch } from './epoch-cache.js';
import { readPositions } from './reading.js';

export interface SeenHead {
  readonly epoch: Epoch;
  readonly seq: number;
  readonly hash: string;
}

@Injectable()
export class Epochs {
  private readonly heads = new LRUCache<string, SeenHead>({ max: 20_000 });

  constructor(
    private readonly database: Database,
    private readonly telemetry: Telemetry,
  ) {}

  /** A guess at the current epoch, good only for a commit that will check it. */
  lastSeen(tenantId: string): Epoch | undefined {
    return this.heads.get(tenantId)?.epoch;
  }

  note(tenantId: string, { epoch, seq, hash }: SeenHead): void {
    const before = this.heads.get(tenantId);
    if (before?.epoch === epoch) return;
    this.heads.set(tenantId, { epoch, seq, hash });
    // Verdicts are right without it, so a check that fails is not worth failing a request for.
    if (before) this.warnIfLost(tenantId, before).catch(() => {});
  }

  private async warnIfLost(tenantId: string, { seq, hash }: SeenHead): Promise<void> {
    const [event] = await this.database.tenant(tenantId, (db) => readPositions(db, { seq }));
    if (event?.hash === hash) return;
    this.telemetry.logger.warn(
      { tenant: tenantId, seq },
      'the log has lost events that this process had seen, as after a failover or a restore; repeat recent publications, freezes and revocations',
    );
  }
}

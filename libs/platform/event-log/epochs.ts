/** Each tenant's epoch as this process last read it. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Epoch } from './epoch-cache.js';

@Injectable()
export class Epochs {
  private readonly epochs = new LRUCache<string, Epoch>({ max: 20_000 });

  /** A guess at the current epoch, good only for a commit that will check it. */
  lastSeen(tenantId: string): Epoch | undefined {
    return this.epochs.get(tenantId);
  }

  note(tenantId: string, epoch: Epoch): void {
    this.epochs.set(tenantId, epoch);
  }
}

/** A write's change is file content, so the log holds it only encrypted: in the event that opens its approval. */
import { Injectable } from '@nestjs/common';
import type { Approval } from '#contract';
import { Vault } from '#platform';

export type Change = Pick<Approval, 'change' | 'change_truncated'>;

export type Unseal = (sealed: string) => Change;

const purpose = 'approval-change';

@Injectable()
export class SealedChanges {
  constructor(private readonly vault: Vault) {}

  seal(tenantId: string, change: Change): string {
    return this.vault.seal(purpose, tenantId, JSON.stringify(change));
  }

  unsealFor(tenantId: string): Unseal {
    return (sealed) => JSON.parse(this.vault.unseal(purpose, tenantId, sealed));
  }
}

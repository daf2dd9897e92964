/** What happens to a tenant's policy. */
import type { PolicyDocument } from '#policy';
import { defineEvent } from '#store';

export interface Published {
  revision: number;
  /** Null for the organisation's layer. */
  fleet: string | null;
  document: PolicyDocument;
  digest: string;
}

export const policyPublished = defineEvent<Published>('policy.published', { version: 1, raisesEpoch: true });

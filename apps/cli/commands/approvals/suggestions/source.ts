/** Where suggestions come from: a server's record of approvals, or a Hermes database. */
import type { Suggestion } from '#contract';

export interface SuggestOptions {
  days: number;
  minCount: number;
  limit: number;
  fleet?: string;
  db?: string | true;
  policy?: string;
  apply?: string;
  dismiss?: string;
}

/** Only a server gives ids. */
export type Listed = Omit<Suggestion, 'id'> & { id?: string };
export type Chosen = Pick<Listed, 'id' | 'pattern'>;

export interface Applied {
  readonly patterns: readonly { readonly pattern: string; readonly place: string }[];
  readonly allowlistSize: number;
  readonly revision?: number;
}

export interface Source {
  /** Tells one source's list from another's. */
  readonly identity: string;
  /** The Hermes database, if that is what it is. */
  readonly db: string | null;
  readonly policy: string;
  /** The flags that name this source again. */
  readonly flags: readonly string[];
  list(): Promise<{ items: readonly Listed[]; total: number }>;
  apply(chosen: readonly Chosen[]): Promise<Applied>;
  dismiss(chosen: readonly Chosen[]): Promise<unknown>;
}

export const layerName = (fleet: string | null): string =>
  fleet === null ? "the organisation's policy" : `the policy of the fleet ${fleet}`;

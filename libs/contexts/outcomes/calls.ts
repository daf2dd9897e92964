/** Finds the decisions that a report is about. An agent finds only those of its own key. */
import { Injectable } from '@nestjs/common';
import { Refusal, type DiscrepancyKind, type ExecutionStatus, type OutcomeReport } from '#contract';
import { Fingerprints } from '#decisions';
import { Database, Lookup, storableText } from '#platform';
import { SessionNotes } from '#sessions';
import type { Principal } from '#tenancy';
import type { Asked } from './reconcile.js';

export interface CallDecision extends Asked {
  readonly id: string;
  readonly agent: string | null;
  readonly call_id: string | null;
  readonly session: string | null;
  readonly session_digest: string | null;
  readonly approval: (Asked['approval'] & { readonly id: string }) | null;
  readonly outcome: { readonly status: ExecutionStatus; readonly exit_code: number | null } | null;
  readonly discrepancies: readonly DiscrepancyKind[];
}

export interface Call {
  /** Newest first. */
  readonly decisions: readonly CallDecision[];
  /** A decision on it has been erased. */
  readonly erased: boolean;
}

type Found = Call & { readonly cut_short?: boolean };

const parameters = {
  tenant: 'uuid',
  asker: 'text',
  decision: 'uuid',
  calls: 'text[]',
  sessions: 'text[]',
  most: 'integer',
  most_bytes: 'integer',
};

/** The usual look-up shares its query with other tenants, so it must stay small. */
const limits = { shared: { most: 16, most_bytes: 32 << 10 }, alone: { most: 1000, most_bytes: 8 << 20 } };

export const decisionErased = (): Refusal => new Refusal('gone', 'This decision has been erased.');

@Injectable()
export class Calls {
  private readonly lookup;

  constructor(
    private readonly database: Database,
    private readonly fingerprints: Fingerprints,
    private readonly sessions: SessionNotes,
  ) {
    type Arguments = Record<keyof typeof parameters, unknown>;
    this.lookup = new Lookup<Arguments, Found>(database, 'find_call', parameters);
  }

  /** The report is as it was sent. */
  async find({ tenantId, key }: Principal, { decision_id, call_id, session }: OutcomeReport): Promise<Call> {
    const byCall = decision_id === undefined && call_id !== undefined;
    const wanted = {
      tenant: tenantId,
      asker: key.id,
      decision: decision_id,
      calls: byCall ? this.namesOf(tenantId, call_id) : undefined,
      sessions: byCall && session ? this.sessions.namesOf(tenantId, session) : undefined,
    };
    let call = await this.lookup.find({ ...wanted, ...limits.shared });
    if (call?.cut_short)
      call = await this.database.tenant(
        tenantId,
        (db) => this.lookup.findIn(db, { ...wanted, ...limits.alone }),
        'long',
      );
    if (call?.erased && call.decisions.length === 0) throw decisionErased();
    if (call && (byCall || call.decisions.length > 0)) return call;
    throw new Refusal('not-found', 'This key has no such decision.');
  }

  private namesOf(tenantId: string, callId: string): string[] {
    const ids = this.fingerprints.callIds(tenantId, callId);
    return ids.flatMap((id) => [storableText(id), this.fingerprints.ofId(tenantId, id)]);
  }
}

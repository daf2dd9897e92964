/** Makes the event that opens an approval, for the decision to commit with its own. */
import { Injectable } from '@nestjs/common';
import type { Outcome } from '#engine';
import type { NewEvent } from '#platform';
import type { Principal } from '#tenancy';
import { approvalOpened, type Opened } from './events.js';
import { GrantHashes } from './grants/grant-hashes.js';
import { SealedChanges, type Change } from './sealed-changes.js';

interface Asking {
  readonly decisionId: string;
  readonly fleet: string;
  /** Raw, as the agent sent it. */
  readonly session: string | undefined;
  readonly outcome: Pick<Outcome, 'request' | 'open' | 'demands'>;
  readonly change?: Change;
  readonly settings: { readonly timeout: number; readonly sessionIdle: number };
}

@Injectable()
export class ApprovalOpener {
  constructor(
    private readonly hashes: GrantHashes,
    private readonly changes: SealedChanges,
  ) {}

  open(
    { tenantId, key }: Principal,
    { decisionId, fleet, session, outcome, change, settings }: Asking,
  ): NewEvent<Opened> {
    const questions = outcome.open.map(({ finding, grantable, extent, invocation }) => ({
      rule: finding.rule,
      text: finding.text,
      whole: grantable?.whole || undefined,
      extent,
      invocation,
      covers: grantable && this.hashes.of(tenantId, fleet, grantable, finding),
    }));
    // A retry is another call, with another id, and still the same question.
    const shown = [
      key.id,
      { ...outcome.request, call_id: undefined },
      questions,
      ...(change ? [change] : []),
      ...(outcome.demands ?? []),
    ];
    return approvalOpened({
      decision_id: decisionId,
      fleet,
      timeout: settings.timeout,
      session_idle: settings.sessionIdle,
      session: session && this.hashes.session(tenantId, session),
      requested_by: outcome.request.requested_by,
      questions,
      demands: outcome.demands,
      fingerprint: this.hashes.fingerprint(tenantId, shown),
      sealed_change: change && this.changes.seal(tenantId, change),
    });
  }
}

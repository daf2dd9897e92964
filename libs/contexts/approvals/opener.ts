/** Makes the event that opens an approval, for the decision to commit with its own. */
import { Injectable } from '@nestjs/common';
import type { Outcome } from '#engine';
import type { NewEvent } from '#platform';
import type { Principal } from '#tenancy';
import { approvalOpened, type Opened } from './events.js';
import { GrantHashes } from './grants/grant-hashes.js';

interface Asking {
  readonly decisionId: string;
  readonly fleet: string;
  /** Raw, as the agent sent it. */
  readonly session: string | undefined;
  readonly outcome: Pick<Outcome, 'request' | 'open'>;
  readonly settings: { readonly timeout: number; readonly sessionIdle: number };
}

@Injectable()
export class ApprovalOpener {
  constructor(private readonly hashes: GrantHashes) {}

  open({ tenantId, key }: Principal, { decisionId, fleet, session, outcome, settings }: Asking): NewEvent<Opened> {
    const questions = outcome.open.map(({ finding, grantable, extent, invocation }) => ({
      rule: finding.rule,
      text: finding.text,
      whole: grantable?.whole || undefined,
      extent,
      invocation,
      covers: grantable && this.hashes.of(tenantId, fleet, grantable, finding),
    }));
    return approvalOpened({
      decision_id: decisionId,
      fleet,
      timeout: settings.timeout,
      session_idle: settings.sessionIdle,
      session: session && this.hashes.session(tenantId, session),
      requested_by: outcome.request.requested_by,
      questions,
      fingerprint: this.hashes.fingerprint(tenantId, [key.id, outcome.request, questions]),
    });
  }
}

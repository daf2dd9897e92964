/** A browser's sign-in through the organisation's provider. Nothing is stored until it succeeds, so any replica can finish it. */
import { Injectable } from '@nestjs/common';
import type { SignInOffer, SignInStart } from '#contract';
import { Database, EventLog, newId, Vault } from '#platform';
import { ClientSecrets } from '../identity/client-secrets.js';
import { signInRefused } from '../identity/events.js';
import { RefusedAttempt, RefusedAttempts } from '../identity/refused-attempts.js';
import { findSettings } from '../identity/settings.js';
import { refuseUnlessActive } from '../standing.js';
import { admit, type Started } from './admit.js';
import { CodeFlow, type Checks } from './code-flow.js';
import { profileOf } from './profile.js';

export const attemptSeconds = 600;
const purpose = 'sign-in-attempt';

interface Attempt extends Checks, SignInStart {
  readonly id: string;
  readonly issuer: string;
  readonly until: number;
}

export interface Browser {
  readonly tenantId: string;
  readonly redirectUri: string;
  readonly address: string;
}

@Injectable()
export class SingleSignOn {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly vault: Vault,
    private readonly flow: CodeFlow,
    private readonly secrets: ClientSecrets,
    private readonly refusals: RefusedAttempts,
  ) {}

  /** It names no tenant but the only one, since who else uses a server is no stranger's business. */
  async offer(named: string | undefined): Promise<SignInOffer> {
    const all = named
      ? []
      : await this.database.directory((db) =>
          db.selectFrom('tenants').select('tenant_id').where('deleted_at', 'is', null).limit(2).execute(),
        );
    const id = named?.toLowerCase() ?? (all.length === 1 ? all[0]?.tenant_id : undefined);
    const isSetUp = id !== undefined && (await this.database.tenant(id, findSettings)).sign_in;
    return { tenant_id: isSetUp ? id : null, needs_tenant: all.length > 1 };
  }

  /** Where to send the browser, and what it is to keep meanwhile. */
  async begin(browser: Browser, start: SignInStart): Promise<{ url: string; attempt: string }> {
    const { tenantId, redirectUri } = browser;
    const { provider } = await this.providerOf(tenantId);
    const { url, checks } = await this.flow.begin(provider, redirectUri, start.prompt).catch(this.recording(browser));
    const attempt: Attempt = {
      ...start,
      ...checks,
      id: newId(),
      issuer: provider.issuer,
      until: Date.now() + attemptSeconds * 1000,
    };
    return { url, attempt: this.vault.seal(purpose, tenantId, JSON.stringify(attempt)) };
  }

  async finish(browser: Browser, query: string, sealed: string | undefined): Promise<Started & { next: string }> {
    const { tenantId, redirectUri, address } = browser;
    const { provider, secret } = await this.providerOf(tenantId);
    try {
      const attempt = this.unseal(tenantId, sealed);
      if (attempt?.issuer !== provider.issuer || attempt.until < Date.now()) throw new RefusedAttempt('stale');
      const claims = await this.flow.finish(provider, secret, new URL(redirectUri + query), attempt);
      const profile = profileOf(provider, claims);
      const admitted = await this.log.transact(tenantId, (tx) => admit(tx, profile, { ...attempt, address }));
      if (admitted instanceof RefusedAttempt) throw admitted;
      const missedFleet = attempt.fleet !== undefined && attempt.fleet !== admitted.fleet;
      return { ...admitted, next: missedFleet ? '/?refused=no_role_in_fleet' : attempt.next };
    } catch (error) {
      return this.recording(browser)(error);
    }
  }

  private recording({ tenantId, address }: Browser) {
    return this.refusals.recording(signInRefused, tenantId, address);
  }

  private providerOf(tenantId: string) {
    return this.database.tenant(tenantId, async (db) => {
      await refuseUnlessActive(db);
      const { sign_in: provider } = await findSettings(db);
      if (!provider) throw new RefusedAttempt('not_set_up');
      return { provider, secret: await this.secrets.read(db, tenantId) };
    });
  }

  private unseal(tenantId: string, sealed = ''): Attempt | undefined {
    try {
      return JSON.parse(this.vault.unseal(purpose, tenantId, sealed, attemptSeconds));
    } catch {
      return undefined;
    }
  }
}

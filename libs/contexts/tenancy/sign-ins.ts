/** A browser exchanges a key for a cookie, which ends at sign-out, after twelve hours, or with its key. */
import { Injectable } from '@nestjs/common';
import { Refusal, type Identity } from '#contract';
import { Database, EventLog, sameSecret, Vault } from '#platform';
import { isSingleSignOn, type Principal } from './caller.js';
import { signInEnded, signInStarted } from './events.js';
import { findSettings } from './identity/settings.js';
import { findPerson } from './people/repository.js';
import { agentFleetsOf, fleetsOf } from './people/roles.js';
import { requireLivingTenant } from './standing.js';
import { mintToken } from './tokens.js';

export const signInSeconds = 12 * 3600;

/** The most that the identity settings' `ttl` can be. */
const longestSignIn = 86_400;

const isSignIn = ({ actor }: Principal) => actor.via === 'console';

@Injectable()
export class SignIns {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly vault: Vault,
  ) {}

  /** Returns the cookie's value. */
  async start(principal: Principal): Promise<string> {
    if (isSignIn(principal) || isSingleSignOn(principal.key))
      throw new Refusal('forbidden', 'Sign in with a key; a sign-in cannot renew itself.');
    return this.log.transact(principal.tenantId, async (tx) => {
      const now = await tx.now();
      await tx.append(principal.actor, signInStarted({ fleet: principal.fleet }));
      return mintToken(tx.db, tx.tenantId, principal.key.id, new Date(now.getTime() + signInSeconds * 1000));
    });
  }

  async end(principal: Principal): Promise<void> {
    const { key } = principal;
    if (!isSignIn(principal) && !isSingleSignOn(key)) return;
    await this.log.transact(principal.tenantId, async (tx) => {
      await tx.db.deleteFrom('credentials').where('hash', '=', principal.credential).execute();
      if (isSingleSignOn(key))
        await tx.db
          .updateTable('keys')
          .set({ revoked_at: await tx.now() })
          .where('id', '=', key.id)
          .execute();
      await tx.append(principal.actor, signInEnded({ fleet: principal.fleet }));
    });
  }

  /** What a page must send back to show that it, and no other site, made a request. Undefined for a key. */
  private csrfToken(principal: Principal): string | undefined {
    return isSignIn(principal) ? this.vault.keyedHash('csrf', principal.tenantId, principal.credential) : undefined;
  }

  /** A page that was opened before a rotation of the root key still has the old token. */
  isCsrfToken(principal: Principal, given: unknown): boolean {
    const tokens = this.vault.keyedHashes('csrf', principal.tenantId, principal.credential, longestSignIn);
    return isSignIn(principal) && tokens.some((token) => sameSecret(given, token));
  }

  identity(principal: Principal): Promise<Identity> {
    const { tenantId, key } = principal;
    return this.database.tenant(tenantId, async (db) => {
      const { id, name, created_at } = await requireLivingTenant(db);
      const { sign_in, separation_of_duties } = await findSettings(db);
      const person = isSingleSignOn(key) ? await findPerson(db, key.person_id) : undefined;
      return {
        tenant: { id, name, created_at },
        key,
        separation_of_duties,
        person: person && { fleets: fleetsOf(sign_in, person), agent_fleets: agentFleetsOf(sign_in, person) },
        csrf_token: this.csrfToken(principal),
      };
    });
  }
}

/** From a key or a cookie to a principal. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal, type Actor } from '#contract';
import { Database, Epochs, Lookup, newerFormat, RateLimit, storeFormat, type SeenHead } from '#platform';
import { isSingleSignOn, type Principal } from './caller.js';
import { RefusedKey } from './refused-keys.js';
import { toKey, type KeyRow } from './repository.js';
import { hashToken, tenantOfToken } from './tokens.js';

interface Found extends SeenHead {
  readonly format: number;
  readonly key: KeyRow | null;
  /** The end of this one credential: a cookie, or one of a workload's keys. */
  readonly sign_in_ends: string | null;
}

/** A later sign-in of its owner can bring the end of a developer's key forward, but never to less than this ahead. */
const ownKeyNotice = 3_600_000;

function unexpired(principal: Principal): Principal {
  const { tenantId, key, actor, validUntil } = principal;
  if (validUntil > Date.now()) return principal;
  const keyExpired = key.expires_at !== null && Date.parse(key.expires_at) <= Date.now();
  throw isSingleSignOn(key) || (actor.via === 'console' && !keyExpired)
    ? new Refusal(
        'unauthenticated',
        'This sign-in has expired. Sign in again, in the console or with "gatehouse login".',
      )
    : new RefusedKey('expired', tenantId, key);
}

@Injectable()
export class Authenticator {
  /** A key's terms never change, but that its end can move. Whether it still stands is asked of the database for every request. */
  private readonly principals = new LRUCache<string, Principal>({ max: 50_000 });

  /** So that a fleet which goes on trying a revoked key costs no query, and does not count as guessing. */
  private readonly refused = new LRUCache<string, Refusal>({ max: 10_000, ttl: 10_000 });

  /** By tenant and address, and only for keys not seen before: behind a proxy, a guesser may share its address with all. */
  private readonly wrongKeys = new RateLimit(50, 'Too many wrong keys have come from this address. Try again shortly.');

  private readonly credentials;

  constructor(
    database: Database,
    private readonly epochs: Epochs,
  ) {
    this.credentials = new Lookup<{ tenant: string; hash: string }, Found>(database, 'find_credential', {
      tenant: 'uuid',
      hash: 'text',
    });
  }

  /** With `fenced` the answer may be out of date: the caller promises a commit, which checks the key and the epoch. */
  async authenticate(token: string, address: string, fenced = false): Promise<Principal> {
    const credential = hashToken(token);
    const known = this.principals.get(credential);
    if (known) {
      // A commit does not check sign-ins.
      const epoch = fenced && known.actor.via === 'api' && this.epochs.lastSeen(known.tenantId);
      return epoch && known.validUntil > Date.now() ? this.at(epoch, known) : this.refresh(known);
    }

    const tenantId = tenantOfToken(token);
    if (!tenantId) throw new RefusedKey('unknown');
    const refusal = this.refused.get(credential);
    if (refusal) throw refusal;
    const allowance = this.wrongKeys.check(`${tenantId} ${address}`);
    return this.refresh({ tenantId, credential }).catch((error: unknown) => {
      if (error instanceof Refusal && error.status === 401) allowance.tokens--;
      throw error;
    });
  }

  /** The principal as of now. */
  async refresh({ tenantId, credential }: Pick<Principal, 'tenantId' | 'credential'>): Promise<Principal> {
    const found = await this.credentials.find({ tenant: tenantId, hash: credential });
    if (!found) throw this.refuse(credential, new RefusedKey('unknown'));
    if (found.format > storeFormat) throw newerFormat();
    this.epochs.note(tenantId, found);
    if (!found.key) throw this.refuse(credential, new RefusedKey('unknown', tenantId));
    if (found.key.revoked_at) throw this.refuse(credential, new RefusedKey('revoked', tenantId, toKey(found.key)));

    const key = toKey(found.key);
    let principal = this.principals.get(credential);
    if (principal?.key.expires_at !== key.expires_at || principal.validUntil <= Date.now()) {
      const ends = [key.expires_at, found.sign_in_ends].map((time) => (time ? Date.parse(time) : Infinity));
      const actor: Actor = {
        type: key.role === 'agent' ? 'agent' : 'person',
        id: key.name,
        key_id: key.id,
        via: found.sign_in_ends && key.role !== 'agent' ? 'console' : 'api',
      };
      principal = {
        tenantId,
        credential,
        epoch: found.epoch,
        key,
        fleet: key.fleet,
        actor,
        validUntil: Math.min(...ends, key.person_id ? Date.now() + ownKeyNotice : Infinity),
      };
      this.principals.set(credential, principal);
    }
    return unexpired(this.at(found.epoch, principal));
  }

  private at(epoch: Principal['epoch'], known: Principal): Principal {
    if (known.epoch === epoch) return known;
    const principal = { ...known, epoch };
    this.principals.set(known.credential, principal);
    return principal;
  }

  private refuse(credential: string, refusal: Refusal): Refusal {
    this.principals.delete(credential);
    this.refused.set(credential, refusal);
    return refusal;
  }
}

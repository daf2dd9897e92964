/** From a key or a cookie to a principal. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal, type Actor, type ManagedTenant } from '#contract';
import {
  Database,
  EpochCache,
  Epochs,
  Lookup,
  newerFormat,
  RateLimit,
  storeFormat,
  TokenBuckets,
  type Epoch,
} from '#platform';
import { isSingleSignOn, type Principal } from './caller.js';
import { RefusedKey } from './refused-keys.js';
import { toKey, type KeyRow } from './repository.js';
import { requireLivingTenant, Suspended } from './standing.js';
import { hashToken, tenantOfToken } from './tokens.js';

interface Found {
  readonly epoch: Epoch;
  readonly format: number;
  readonly key: KeyRow | null;
  /** The end of this one credential: a cookie, or one of a workload's keys. */
  readonly sign_in_ends: string | null;
}

type Shown = Pick<Principal, 'tenantId' | 'credential'>;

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

  /** No rate limit applies to a suspended tenant, so past its `rereads` it is refused from memory. */
  private readonly suspended = new LRUCache<string, Suspended>({ max: 50_000 });
  private readonly rereads = new TokenBuckets({ max: 20, min: 0, perSecond: 20 });

  /** By tenant and address, and only for keys not seen before: behind a proxy, a guesser may share its address with all. */
  private readonly wrongKeys = new RateLimit(50, 'Too many wrong keys have come from this address. Try again shortly.');

  private readonly credentials;

  /** A suspension and a change of limits replace the epoch, so a tenant is read once for all of its keys. */
  private readonly tenants;

  constructor(
    database: Database,
    private readonly epochs: Epochs,
  ) {
    this.credentials = new Lookup<{ tenant: string; hash: string }, Found>(database, 'find_credential', {
      tenant: 'uuid',
      hash: 'text',
    });
    this.tenants = new EpochCache<ManagedTenant>(database, 20_000);
  }

  /** With `fenced` the answer may be out of date: the caller promises a commit, which checks the key and the epoch. */
  async authenticate(token: string, address: string, fenced = false): Promise<Principal> {
    const credential = hashToken(token);
    const suspension = this.suspended.get(credential);
    if (suspension && !this.mayReread(suspension.principal)) throw suspension;
    const known = this.principals.get(credential);
    if (known) {
      // A commit does not check sign-ins.
      const epoch = fenced && known.actor.via === 'api' && this.epochs.lastSeen(known.tenantId);
      if (!epoch || known.validUntil <= Date.now()) return this.refresh(known);
      if (epoch === known.epoch) return known;
      // A suspension is read again, since no commit would show that it has been lifted.
      const tenant = await this.tenantAt(epoch, known);
      return tenant.suspension ? this.refresh(known) : this.at(epoch, tenant, known);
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
  async refresh({ tenantId, credential }: Shown): Promise<Principal> {
    const found = await this.credentials.find({ tenant: tenantId, hash: credential });
    if (!found) throw this.refuse(credential, new RefusedKey('unknown'));
    if (found.format > storeFormat) throw newerFormat();
    this.epochs.note(tenantId, found.epoch);
    if (!found.key) throw this.refuse(credential, new RefusedKey('unknown', tenantId));
    if (found.key.revoked_at) throw this.refuse(credential, new RefusedKey('revoked', tenantId, toKey(found.key)));
    const tenant = await this.tenantAt(found.epoch, { tenantId, credential });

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
        limits: tenant.limits,
        key,
        fleet: key.fleet,
        actor,
        validUntil: Math.min(...ends, key.person_id ? Date.now() + ownKeyNotice : Infinity),
      };
      // A commit would accept one that is remembered with the epoch of a suspension.
      if (!tenant.suspension) this.principals.set(credential, principal);
    }
    if (tenant.suspension) {
      const refusal = new Suspended(tenant.suspension.reason, unexpired({ ...principal, epoch: found.epoch }));
      this.suspended.set(credential, refusal);
      throw refusal;
    }
    this.suspended.delete(credential);
    return unexpired(this.at(found.epoch, tenant, principal));
  }

  /** Resuming replaces the epoch, so one key's read frees all of the tenant's. */
  private mayReread({ tenantId, epoch }: Principal): boolean {
    if (epoch !== this.epochs.lastSeen(tenantId)) return true;
    const allowance = this.rereads.of(tenantId);
    if (allowance.tokens < 1) return false;
    allowance.tokens--;
    return true;
  }

  private async tenantAt(epoch: Epoch, { tenantId, credential }: Shown): Promise<ManagedTenant> {
    try {
      return await this.tenants.get(tenantId, epoch, '', requireLivingTenant);
    } catch (error) {
      throw error instanceof Refusal && error.status === 404
        ? this.refuse(credential, new RefusedKey('unknown'))
        : error;
    }
  }

  private at(epoch: Epoch, { limits }: ManagedTenant, known: Principal): Principal {
    if (known.epoch === epoch) return known;
    const principal = { ...known, epoch, limits };
    this.principals.set(known.credential, principal);
    return principal;
  }

  private refuse(credential: string, refusal: Refusal): Refusal {
    this.principals.delete(credential);
    this.suspended.delete(credential);
    this.refused.set(credential, refusal);
    return refusal;
  }
}

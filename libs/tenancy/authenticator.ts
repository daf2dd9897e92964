/** From a key or a cookie to a principal. */
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Refusal } from '#contract';
import { Database, EpochCache, GroupCommit } from '#store';
import type { Principal } from './caller.js';
import { RateLimit } from './rate-limit.js';
import { toKey } from './repository.js';
import { hashToken, tenantOfToken } from './tokens.js';

const unknownKey = () => new Refusal('unauthenticated', 'This key is not known here.');

function unexpired(principal: Principal): Principal {
  if (principal.validUntil <= Date.now()) throw new Refusal('unauthenticated', 'This key or sign-in has expired.');
  return principal;
}

@Injectable()
export class Authenticator {
  private readonly principals = new EpochCache<Principal>(20_000);

  /** So that a fleet which goes on trying a revoked key costs no query, and does not count as guessing. */
  private readonly refused = new LRUCache<string, Refusal>({ max: 10_000, ttl: 10_000 });

  /** By tenant and address, and only for keys not seen before: behind a proxy, a guesser shares its address with all. */
  private readonly wrongKeys = new RateLimit(50, 'Too many wrong keys have come from this address. Try again shortly.');

  constructor(
    private readonly database: Database,
    private readonly commits: GroupCommit,
  ) {}

  /** With `fenced` the answer may be out of date: the caller promises to commit under its `epoch`, which then fails. */
  async authenticate(token: string, address: string, fenced = false): Promise<Principal> {
    const credential = hashToken(token);
    const cached = this.principals.peek(credential);
    if (cached) return fenced ? unexpired(await cached) : this.refresh(await cached);

    const tenantId = tenantOfToken(token);
    if (!tenantId) throw unknownKey();
    const refusal = this.refused.get(credential);
    if (refusal) throw refusal;
    const allowance = this.wrongKeys.check(`${tenantId} ${address}`);
    return this.refresh({ tenantId, credential }).catch((error: unknown) => {
      if (error instanceof Refusal && error.status === 401) {
        allowance.tokens--;
        this.refused.set(credential, error);
      }
      throw error;
    });
  }

  /** The principal as of now. */
  async refresh({ tenantId, credential }: Pick<Principal, 'tenantId' | 'credential'>): Promise<Principal> {
    const epoch = await this.commits.epoch(tenantId);
    if (epoch === null) throw unknownKey();
    return unexpired(await this.principals.get(credential, epoch, () => this.load(tenantId, credential, epoch)));
  }

  private async load(tenantId: string, credential: string, epoch: number): Promise<Principal> {
    const row = await this.database.tenant(tenantId, (db) =>
      db
        .selectFrom('credentials')
        .innerJoin('keys', 'keys.id', 'credentials.key_id')
        .selectAll('keys')
        .select('credentials.expires_at as sign_in_ends')
        .where('hash', '=', credential)
        .executeTakeFirst(),
    );
    if (!row) throw unknownKey();
    if (row.revoked_at) throw new Refusal('unauthenticated', 'This key has been revoked.');
    return {
      tenantId,
      credential,
      epoch,
      key: toKey(row),
      fleet: row.fleet,
      actor: {
        type: row.role === 'agent' ? 'agent' : 'person',
        id: row.name,
        key_id: row.id,
        via: row.sign_in_ends ? 'console' : 'api',
      },
      validUntil: Math.min(row.expires_at?.getTime() ?? Infinity, row.sign_in_ends?.getTime() ?? Infinity),
    };
  }
}

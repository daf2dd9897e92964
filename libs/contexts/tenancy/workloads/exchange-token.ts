/** A workload's token is exchanged for a short-lived agent key. */
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { decodeJwt } from 'jose';
import { LRUCache } from 'lru-cache';
import { bareIssuer, type ShortLivedKey } from '#contract';
import { Batcher, Database, EventLog } from '#platform';
import { claimsOf, storableText, type Claims } from '../identity/claims.js';
import { exchangeRefused, type WorkloadRule } from '../identity/events.js';
import { Issuers } from '../identity/issuers.js';
import { RefusedAttempt, RefusedAttempts } from '../identity/refused-attempts.js';
import { findSettings, type Settings } from '../identity/settings.js';
import { refuseUnlessActive } from '../standing.js';
import { hashToken } from '../tokens.js';
import { issueWorkloadKeys, type Vouched } from './issue-keys.js';
import { unmetClaims } from './key-terms.js';

export class ExchangeToken extends Command<ShortLivedKey> {
  constructor(
    readonly tenantId: string,
    readonly token: string,
    readonly address: string,
  ) {
    super();
  }
}

function unverifiedClaims(token: string): Claims {
  try {
    return claimsOf(decodeJwt(token));
  } catch {
    throw new RefusedAttempt('malformed');
  }
}

function refusalFor(claim: 'issuer' | 'audience', value = ''): RefusedAttempt {
  const detail = `Its ${claim} is "${storableText(value, 200)}".`;
  return new RefusedAttempt(claim, detail, detail);
}

/** The claims choose the rules to try. They count for nothing until one of those has verified the token. */
function candidatesFor(claims: Claims, rules: readonly WorkloadRule[]) {
  const [issuer] = claims.get('iss') ?? [];
  const ofIssuer = rules.filter((rule) => bareIssuer(rule.issuer) === bareIssuer(issuer));
  if (ofIssuer.length === 0) throw refusalFor('issuer', issuer);
  const audiences = claims.get('aud') ?? [];
  const meant = ofIssuer.filter(({ audience }) => audiences.includes(audience));
  if (meant.length === 0) throw refusalFor('audience', audiences.join(', '));
  return meant;
}

/** A flood of exchanges shares one read, and one turn at the log's lock, so that it holds up no decision or freeze. */
const limits = { batch: 200, backlog: 10_000 };

@CommandHandler(ExchangeToken)
export class ExchangeTokenHandler implements ICommandHandler<ExchangeToken> {
  private readonly settings = new Batcher<undefined, Settings>(limits, async (tenantId, waiting) => {
    const settings = await this.database.tenant(tenantId, async (db) => {
      await refuseUnlessActive(db);
      return findSettings(db);
    });
    return waiting.map(() => settings);
  });
  private readonly issuing = new Batcher<Vouched, ShortLivedKey>(limits, (tenantId, vouched) =>
    this.log.transact(tenantId, (tx) => issueWorkloadKeys(tx, vouched)),
  );
  /** Whoever has a token can send it any number of times, so a replica records each once a minute. */
  private readonly recorded = new LRUCache<string, true>({ max: 50_000, ttl: 60_000 });

  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly issuers: Issuers,
    private readonly refusals: RefusedAttempts,
  ) {}

  async execute({ tenantId, token, address }: ExchangeToken): Promise<ShortLivedKey> {
    const { revision, workloads } = await this.settings.submit(tenantId, undefined);
    const exchange = this.vouch(token.trim(), workloads).then((vouched) => {
      const digest = hashToken(tenantId + token.trim());
      const isRepeat = this.recorded.has(digest);
      if (!isRepeat) this.recorded.set(digest, true);
      return this.issuing.submit(tenantId, { ...vouched, address, isRepeat });
    });
    // A tenant that has never had settings may not even exist.
    return revision === 0 ? exchange : exchange.catch(this.refusals.recording(exchangeRefused, tenantId, address));
  }

  /** The first rule whose claims match, and whose issuer's keys verify the token. */
  private async vouch(token: string, rules: readonly WorkloadRule[]): Promise<Pick<Vouched, 'rule' | 'claims'>> {
    const claims = unverifiedClaims(token);
    const candidates = candidatesFor(claims, rules).map((rule) => ({ rule, unmet: unmetClaims(rule, claims) }));
    const matching = candidates.filter(({ unmet }) => unmet.length === 0);
    let refusal: unknown;
    // With no match it is verified all the same, so that a forged token cannot be used to guess at the rules.
    for (const { rule, unmet } of matching.length > 0 ? matching : candidates.slice(0, 1)) {
      try {
        await this.issuers.verify(token, rule);
        if (unmet.length === 0) return { rule, claims };
        const valueOf = (name: string) => `${name} (${claims.get(name)?.join() ?? 'absent'})`;
        const misses = candidates.map((each) => `"${each.rule.name}" on ${each.unmet.map(valueOf).join(', ')}`);
        refusal = new RefusedAttempt('claims', `${claims.get('sub')?.join()} misses ${misses.join('; ')}.`);
      } catch (error) {
        refusal ??= error;
      }
    }
    throw refusal;
  }
}

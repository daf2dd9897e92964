/** Grants are keyed on raw text, which may hold a secret, so only keyed hashes of it are kept. */
import { Injectable } from '@nestjs/common';
import type { Finding, Scope } from '#contract';
import type { Grantable } from '#engine';
import { Vault, type RootKey } from '#platform';

const purpose = 'grant';

const hash = (key: RootKey, tenantId: string, parts: unknown[]) =>
  key.keyedHash(purpose, tenantId, JSON.stringify(parts));

@Injectable()
export class GrantHashes {
  constructor(private readonly vault: Vault) {}

  /** The entries of an ask list share one id, and a rule keeps its id when it is edited, so "the rule" means what it now matches. */
  of(
    tenantId: string,
    fleet: string,
    { rule, subject, definition }: Grantable,
    { source, pattern }: Finding,
    key = this.vault.current,
  ): Record<Scope, string> {
    return {
      exact: hash(key, tenantId, ['exact', fleet, rule, subject]),
      rule: hash(key, tenantId, ['rule', fleet, rule, source, pattern ?? definition ?? '']),
    };
  }

  /** What a grant that applies may have been stored under, by any root key. The narrower scope comes first. */
  covers(tenantId: string, fleet: string, grantable: Grantable, finding: Finding): string[] {
    const all = this.vault.recent().map((key) => this.of(tenantId, fleet, grantable, finding, key));
    return [...all.map(({ exact }) => exact), ...all.map(({ rule }) => rule)];
  }

  session(tenantId: string, name: string): string {
    return this.vault.stableHash(purpose, tenantId, JSON.stringify(['session', name]));
  }

  fingerprint(tenantId: string, parts: unknown[]): string {
    return hash(this.vault.current, tenantId, ['request', ...parts]);
  }
}

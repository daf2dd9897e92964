/** Grants are keyed on raw text, which may hold a secret, so only keyed hashes of it are kept. */
import { Injectable } from '@nestjs/common';
import type { Finding, Scope } from '#contract';
import type { Grantable } from '#engine';
import { Vault } from '#platform';

@Injectable()
export class GrantHashes {
  constructor(private readonly vault: Vault) {}

  /** The entries of an ask list share one id, and a rule keeps its id when it is edited, so "the rule" means what it now matches. */
  of(
    tenantId: string,
    fleet: string,
    { rule, subject, definition }: Grantable,
    { source, pattern }: Finding,
  ): Record<Scope, string> {
    return {
      exact: this.hash(tenantId, ['exact', fleet, rule, subject]),
      rule: this.hash(tenantId, ['rule', fleet, rule, source, pattern ?? definition ?? '']),
    };
  }

  session(tenantId: string, name: string): string {
    return this.hash(tenantId, ['session', name]);
  }

  fingerprint(tenantId: string, parts: unknown[]): string {
    return this.hash(tenantId, ['request', ...parts]);
  }

  private hash(tenantId: string, parts: unknown[]): string {
    return this.vault.keyedHash('grant', tenantId, JSON.stringify(parts));
  }
}

/** Reads what a session remembers. Nothing is cached, so every replica sees the same. */
import { Injectable } from '@nestjs/common';
import type { Note } from '#contract';
import { notesKept } from '#engine';
import { Database, Lookup, storableText, Vault } from '#platform';

/** A session belongs to the key that named it, so no other key can read or add to its memory. */
export interface Session {
  readonly tenantId: string;
  readonly keyId: string;
  /** As its decisions record it: their `session_digest`, or else their request's `session`. */
  readonly name: string;
}

@Injectable()
export class SessionNotes {
  private readonly newest;

  constructor(
    database: Database,
    private readonly vault: Vault,
  ) {
    const parameters = {
      tenant: 'uuid',
      asker: 'text',
      session: 'text',
      topics: 'text[]',
      limits: 'integer[]',
      before: 'bigint',
    };
    this.newest = new Lookup<Record<keyof typeof parameters, unknown>, Note[]>(database, 'find_notes', parameters);
  }

  /** Oldest first. With `before`, as the decision at that position in the log would have found them. */
  async about({ tenantId, keyId, name }: Session, topics: readonly string[], before = Number.MAX_SAFE_INTEGER) {
    const limits = topics.map(notesKept);
    return (await this.newest.find({ tenant: tenantId, asker: keyId, session: name, topics, limits, before })) ?? [];
  }

  digestOf(tenantId: string, raw: string): string {
    return this.vault.stableHash('session', tenantId, raw);
  }

  /** Masking can give two sessions one name. A digest of the raw name then tells them apart. */
  digest(tenantId: string, raw: string, masked: string | undefined): string | undefined {
    return raw === masked ? undefined : this.digestOf(tenantId, raw);
  }

  /** What a session may be recorded under. That depends on the policy's masking at the time. */
  namesOf(tenantId: string, raw: string): string[] {
    return [storableText(raw), this.digestOf(tenantId, raw)];
  }
}

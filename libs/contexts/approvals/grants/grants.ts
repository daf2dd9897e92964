/** Finds the grants that stand for a request. */
import { Injectable } from '@nestjs/common';
import type { Grant, GrantCandidate } from '#engine';
import { Database, Lookup } from '#platform';
import type { Principal } from '#tenancy';
import { GrantHashes } from './grant-hashes.js';

interface Search {
  readonly tenant: string;
  readonly covers: string[];
  readonly asker: string;
  readonly session: string | null;
}

@Injectable()
export class Grants {
  private readonly standing;

  constructor(
    database: Database,
    private readonly hashes: GrantHashes,
  ) {
    this.standing = new Lookup<Search, Record<string, string>>(database, 'find_grants', {
      tenant: 'uuid',
      covers: 'text[]',
      asker: 'uuid',
      session: 'text',
    });
  }

  /** The grants that cover any of `candidates`. Grants are never cached, so a new one counts at once and disturbs nothing. */
  async covering(
    { tenantId, key }: Principal,
    fleet: string,
    session: string | undefined,
    candidates: readonly GrantCandidate[],
  ): Promise<Grant[]> {
    const wanted = candidates.map(({ grantable, finding, position }) => ({
      position,
      finding,
      covers: this.hashes.covers(tenantId, fleet, grantable, finding),
    }));
    const ids = await this.standing.find({
      tenant: tenantId,
      covers: [...new Set(wanted.flatMap(({ covers }) => covers))],
      asker: key.id,
      session: session === undefined ? null : this.hashes.session(tenantId, session),
    });
    return wanted.flatMap(({ finding, position, covers }) => {
      const id = covers.map((cover) => ids?.[cover]).find(Boolean);
      return id ? { id, finding, position } : [];
    });
  }
}

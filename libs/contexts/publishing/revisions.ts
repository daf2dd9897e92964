/** Reads revisions with their files, of the layers that a caller may see. */
import { Injectable } from '@nestjs/common';
import { Refusal, type StoredPolicy } from '#contract';
import { Database } from '#platform';
import type { Caller } from '#tenancy';
import { Documents } from './documents.js';
import { findRevision, latestRevision, originOf, requireLayer } from './repository.js';

@Injectable()
export class Revisions {
  constructor(
    private readonly database: Database,
    private readonly documents: Documents,
  ) {}

  /** The layer that a request means: the one it names, else that of the revision it names, else the caller's own. */
  layerMeant(caller: Caller, named: string | null | undefined, revision?: number): Promise<string | null> {
    return this.database.tenant(caller.tenantId, async (db) => {
      const fleet = named ?? (revision ? (await findRevision(db, revision, caller.fleet)).about.fleet : caller.fleet);
      await requireLayer(db, caller, fleet);
      return fleet;
    });
  }

  /** By default the revision in force. Revision 0 is the empty policy that every layer starts with. */
  async read(caller: Caller, fleet: string | null, revision?: number): Promise<StoredPolicy> {
    const found = await this.database.tenant(caller.tenantId, async (db) => {
      await requireLayer(db, caller, fleet);
      const wanted = revision ?? (await latestRevision(db, fleet));
      return wanted === 0 ? undefined : findRevision(db, wanted, caller.fleet);
    });
    if (!found) return { revision: 0, fleet, source: '', files: {} };
    if (found.about.fleet !== fleet) {
      throw new Refusal(
        'invalid',
        `Revision ${revision} belongs to the layer ${originOf(found.about.fleet)}, not to ${originOf(fleet)}.`,
      );
    }
    return { ...found.about, ...(await this.documents.read(caller.tenantId, found.document)) };
  }
}

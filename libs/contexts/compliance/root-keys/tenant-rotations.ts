/** Each tenant's part in a rotation of the root key: the record in its log, on which its tokens are encrypted again. */
import { Injectable } from '@nestjs/common';
import { Database, EventLog, findBelowFormat, Jobs, KeyRotation, newest, raiseFormat, readEventsOf } from '#platform';
import type { Db, NewEvent } from '#platform';
import { findLivingTenant, operatorActor, rootKeyRotated } from '#tenancy';
import { Signer } from '../chain/signer.js';

/** The first release knows one root key, and could not read what a later one wrote. */
const format = 2;

@Injectable()
export class TenantRotations {
  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly rotation: KeyRotation,
    private readonly signer: Signer,
    jobs: Jobs,
  ) {
    // For a tenant that a rotation could not reach, or did not get to.
    jobs.define({ name: 'finish-rotation', scheduled: true, run: ({ tenantId }) => this.finish(tenantId) });
  }

  /** From now on replicas of the first release answer every tenant with 503. */
  async fenceOldReplicas(): Promise<void> {
    for (const tenantId of await this.database.directory((db) => findBelowFormat(db, format)))
      await this.log.transact(tenantId, ({ db }) => raiseFormat(db, format));
  }

  /** Records the rotations that the tenant's log lacks. */
  async record(tenantId: string): Promise<void> {
    if ((await this.database.tenant(tenantId, (db) => this.unrecorded(db, tenantId))).length === 0) return;
    await this.log.transact(tenantId, async (tx) =>
      tx.append(operatorActor, ...(await this.unrecorded(tx.db, tenantId))),
    );
  }

  private async finish(tenantId: string): Promise<void> {
    const { vault, lag } = this.rotation;
    // Until then another process may still encrypt a token with the key before.
    if (vault.current.startedAt !== null && Date.parse(vault.current.startedAt) + lag <= Date.now())
      await this.record(tenantId);
  }

  private async unrecorded(db: Db, tenantId: string): Promise<NewEvent[]> {
    const tenant = await findLivingTenant(db);
    if (!tenant) return [];
    const [last] = await readEventsOf(db, rootKeyRotated, {}, newest);
    const keys = this.signer.keysSince(tenantId, Date.parse(tenant.created_at) - this.rotation.lag);
    return keys.flatMap(({ number, started_at, succession }) => {
      if (!succession || !started_at || number <= (last?.data.number ?? 0)) return [];
      const { previous_key, public_key, signature } = succession;
      return rootKeyRotated({ number, started_at, previous_key, public_key, signature });
    });
  }
}

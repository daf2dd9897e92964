/** Walks a stretch of the stored log, holding it to its checkpoints and its head. */
import { Injectable } from '@nestjs/common';
import type { Selectable } from 'kysely';
import type { ChainBreak } from '#contract';
import { Database, KeyRotation, type JobRun, type Span, type Tables } from '#platform';
import { genesisHash } from '#platform/hash';
import { batchesOf } from '../log/batches.js';
import { within } from '../log/span.js';
import { progressReporter } from '../log/progress.js';
import { erasuresIn } from '../retention/erasures.js';
import { changed, cutOff, ChainWalk } from '../verifier/walk.js';
import { selectCheckpoints, toCheckpoint } from './repository.js';
import { Signer } from './signer.js';

export interface Head {
  readonly seq: number;
  readonly hash: string;
}

/** Holds a walk to the checkpoints, which come newest first. Returns the oldest that no key of the tenant signed. */
export function expectCheckpoints(
  walk: ChainWalk,
  rows: readonly Selectable<Tables['checkpoints']>[],
  signer: Signer,
): ChainBreak | undefined {
  for (const { signature, ...checkpoint } of rows.map(toCheckpoint).reverse()) {
    const { tenant_id, seq } = checkpoint;
    if (!signer.hasSigned(tenant_id, checkpoint, signature))
      return { kind: 'changed', seq, message: `The checkpoint at event ${seq} does not match its signature.` };
    walk.expect(checkpoint);
  }
  return undefined;
}

@Injectable()
export class ChainVerifier {
  constructor(
    private readonly database: Database,
    private readonly signer: Signer,
    private readonly rotation: KeyRotation,
  ) {}

  /** The link into the span's first event is taken on trust, so spans that are to join up must share an event. */
  async verify(job: JobRun, span: Span, head: Head): Promise<ChainBreak | undefined> {
    const { tenantId } = job;
    const walk = new ChainWalk(span.first, span.first === 1 ? genesisHash : undefined);
    const checkpoints = await this.database.tenant(tenantId, (db) =>
      selectCheckpoints(db).where(within(span)).execute(),
    );
    // A long check may outlast a rotation.
    await this.rotation.catchUp();
    const forged = expectCheckpoints(walk, checkpoints, this.signer);
    if (forged) return forged;

    const report = progressReporter(job, span);
    for await (const { events, through } of batchesOf(this.database, tenantId, span)) {
      for (const event of events) {
        const found = walk.step(event);
        if (found) return found;
      }
      await report(through);
    }
    if (walk.next <= span.last) {
      return span.last < head.seq
        ? { kind: 'removed', seq: walk.next, message: `Event ${walk.next} is missing.` }
        : cutOff(walk.next, span.last);
    }
    if (span.last === head.seq && walk.hash !== head.hash)
      return changed(head.seq, 'the head of the log names another hash');
    if (walk.erased > 0)
      for (const erasure of await this.database.tenant(tenantId, (db) => erasuresIn(db, span), 'long'))
        walk.account(erasure);
    return walk.unaccounted();
  }
}

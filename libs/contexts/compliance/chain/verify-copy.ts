/** Checks the chain of a tenant that has been copied into another database, before the copy is committed. */
import type { ChainBreak } from '#contract';
import type { CopiedTenant } from '#platform';
import { genesisHash } from '#platform/hash';
import { changed, ChainWalk, cutOff } from '../verifier/walk.js';
import { expectCheckpoints } from './chain-verifier.js';
import { selectCheckpoints } from './repository.js';
import { Signer } from './signer.js';

async function findBreak({ tenantId, db, vault, head, events }: CopiedTenant): Promise<ChainBreak | undefined> {
  const walk = new ChainWalk(1, genesisHash);
  const checkpoints = await selectCheckpoints(db).where('tenant_id', '=', tenantId).execute();
  const forged = expectCheckpoints(walk, checkpoints, new Signer(vault));
  if (forged) return forged;
  for await (const event of events) {
    const found = walk.step(event);
    if (found) return found;
    walk.account(event);
  }
  const last = Math.max(head.seq, checkpoints[0]?.seq ?? 0);
  if (walk.next <= last) return cutOff(walk.next, last);
  return walk.hash === head.hash ? walk.unaccounted() : changed(head.seq, 'the head of the log names another hash');
}

export async function verifyCopy(copy: CopiedTenant): Promise<void> {
  const found = await findBreak(copy);
  if (found)
    throw new Error(
      `The hash chain of the tenant ${copy.tenantId} does not verify, so nothing was moved. ${found.message} If the folder is damaged, move a backup of it.`,
    );
}

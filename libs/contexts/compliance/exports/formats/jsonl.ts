/** `jsonl`: a signed manifest, then the events exactly as the log holds them. */
import type { Export } from '#contract';
import { readPositions, type Db } from '#platform';
import { genesisHash } from '#platform/hash';
import { newestCheckpoint } from '../../chain/repository.js';
import type { SignedBy, Signer } from '../../chain/signer.js';
import { partsOf, sizeOf } from '../../log/span.js';
import { erasuresIn } from '../../retention/erasures.js';
import { manifestVersion, type Manifest } from '../../verifier/manifest.js';
import { toExport } from '../repository.js';
import type { Format } from './format.js';

const mostWaypoints = 1000;

/** An export, or a segment that a sink writes. */
type Contents = Pick<Export, 'id' | 'created_at' | 'from' | 'to' | 'first_seq' | 'last_seq'>;

async function manifestOf(db: Db, tenantId: string, contents: Contents): Promise<Omit<Manifest, keyof SignedBy>> {
  const { id, created_at, from, to, first_seq, last_seq } = contents;
  const span = { first: first_seq, last: last_seq };
  const stops = [...partsOf(span, Math.ceil(sizeOf(span) / mostWaypoints))].map(({ last }) => last);
  const hashes = (await readPositions(db, { seq: [first_seq - 1, ...stops] })).map(({ seq, hash }) => ({ seq, hash }));
  return {
    kind: 'gatehouse.export',
    version: manifestVersion,
    export_id: id,
    tenant_id: tenantId,
    created_at,
    from,
    to,
    first_seq,
    last_seq,
    prev_hash: hashes.find(({ seq }) => seq < first_seq)?.hash ?? genesisHash,
    last_hash: hashes.at(-1)?.hash ?? genesisHash,
    checkpoint: await newestCheckpoint(db, span),
    later_erasures: (await erasuresIn(db, span)).filter(({ seq }) => seq > last_seq),
    waypoints: hashes.filter(({ seq }) => seq >= first_seq),
  };
}

export async function manifestLine(db: Db, signer: Signer, tenantId: string, contents: Contents): Promise<string> {
  const manifest = { ...(await manifestOf(db, tenantId, contents)), ...signer.signedBy(tenantId) };
  return `${JSON.stringify({ manifest, signature: signer.sign(tenantId, manifest) })}\n`;
}

export const jsonl = (signer: Signer): Format => ({
  opening: (read, wanted) => read((db) => manifestLine(db, signer, wanted.tenant_id, toExport(wanted))),
  records: (_read, events) => events.map((event) => `${JSON.stringify(event)}\n`),
});

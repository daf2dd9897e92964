/** `jsonl`: a signed manifest, then the events exactly as the log holds them. */
import { readPositions, type Db } from '#platform';
import { genesisHash } from '#platform/hash';
import { newestCheckpoint } from '../../chain/repository.js';
import type { Signer } from '../../chain/signer.js';
import { partsOf, sizeOf } from '../../log/span.js';
import { erasuresIn } from '../../retention/erasures.js';
import { manifestVersion, type Manifest } from '../../verifier/manifest.js';
import { toExport, type ExportRow } from '../repository.js';
import type { Format } from './format.js';

const mostWaypoints = 1000;

async function manifestOf(db: Db, wanted: ExportRow, publicKey: string): Promise<Manifest> {
  const { id, created_at, from, to, first_seq, last_seq } = toExport(wanted);
  const span = { first: first_seq, last: last_seq };
  const stops = [...partsOf(span, Math.ceil(sizeOf(span) / mostWaypoints))].map(({ last }) => last);
  const hashes = (await readPositions(db, { seq: [first_seq - 1, ...stops] })).map(({ seq, hash }) => ({ seq, hash }));
  return {
    kind: 'gatehouse.export',
    version: manifestVersion,
    export_id: id,
    tenant_id: wanted.tenant_id,
    created_at,
    from,
    to,
    first_seq,
    last_seq,
    prev_hash: hashes.find(({ seq }) => seq < first_seq)?.hash ?? genesisHash,
    last_hash: hashes.at(-1)?.hash ?? genesisHash,
    public_key: publicKey,
    checkpoint: await newestCheckpoint(db, span),
    later_erasures: (await erasuresIn(db, span)).filter(({ seq }) => seq > last_seq),
    waypoints: hashes.filter(({ seq }) => seq >= first_seq),
  };
}

export const jsonl = (signer: Signer): Format => ({
  async opening(read, wanted) {
    const manifest = await read((db) => manifestOf(db, wanted, signer.publicKey(wanted.tenant_id).public_key));
    return `${JSON.stringify({ manifest, signature: signer.sign(wanted.tenant_id, manifest) })}\n`;
  },
  records: (_read, events) => events.map((event) => `${JSON.stringify(event)}\n`),
});

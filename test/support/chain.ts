/** Checks a log, and signs a changed one again, by the documented format and with none of the server's code. */
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import canonicalize from 'canonicalize';
import type { LogEvent } from '#contract';

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** What is wrong with it; empty when the chain is whole. */
export function chainFaults(events: LogEvent[]) {
  const faults = [];
  let previous = '0'.repeat(64);
  for (const [index, { data, salt, hash, ...envelope }] of events.entries()) {
    if (envelope.seq !== index + 1) faults.push(`a gap before ${envelope.seq}`);
    if (envelope.prev_hash !== previous) faults.push(`${envelope.seq} does not follow the event before`);
    if (salt !== null && sha256(salt + canonicalize(data)) !== envelope.digest)
      faults.push(`the data of ${envelope.seq} has changed`);
    if (sha256(canonicalize(envelope)!) !== hash) faults.push(`the envelope of ${envelope.seq} has changed`);
    previous = hash;
  }
  return faults;
}

/** The same events with new numbers and hashes, so that whatever was changed, added or removed among them links up. */
export function rechained(events: LogEvent[]): LogEvent[] {
  let previous = { seq: events[0].seq - 1, hash: events[0].prev_hash };
  return events.map(({ data, salt, hash: _, ...kept }) => {
    const digest = salt === null ? kept.digest : sha256(salt + canonicalize(data));
    const envelope = { ...kept, digest, seq: previous.seq + 1, prev_hash: previous.hash };
    return (previous = { ...envelope, data, salt, hash: sha256(canonicalize(envelope)!) });
  });
}

const ownKeys = generateKeyPairSync('ed25519');

/** The text of a `jsonl` export of these events, as anybody who has a key can sign it. */
export function signedExport(events: LogEvent[], more: object = {}, { publicKey, privateKey } = ownKeys) {
  const [first, last] = [events[0], events.at(-1)!];
  const manifest = {
    kind: 'gatehouse.export',
    version: 1,
    export_id: 'export',
    tenant_id: 'tenant',
    created_at: last.at,
    from: null,
    to: null,
    first_seq: first.seq,
    last_seq: last.seq,
    prev_hash: first.prev_hash,
    last_hash: last.hash,
    waypoints: [],
    checkpoint: null,
    later_erasures: [],
    public_key: publicKey.export({ type: 'spki', format: 'der' }).subarray(-32).toString('hex'),
    ...more,
  };
  const signature = sign(null, Buffer.from(canonicalize(manifest)!), privateKey).toString('base64');
  return [{ manifest, signature }, ...events].map((line) => `${JSON.stringify(line)}\n`).join('');
}

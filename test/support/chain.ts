/** Checks a log by the documented format, with none of the server's code. */
import { createHash } from 'node:crypto';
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

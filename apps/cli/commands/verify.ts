/** `gatehouse verify`: checks a `jsonl` export offline, and says what that proves. */
import { createReadStream, existsSync } from 'node:fs';
import type { Command } from 'commander';
import { readPublicKey, verifyExport, type Verification } from '#compliance/verifier';
import { reasonOf } from '#files';
import { linesOf } from '../lines.js';
import { present } from '../output.js';

const longestKeyFile = 4096;

async function* bytesOf(file: string, end?: number): AsyncGenerator<Buffer> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file, { end });
  } catch (cause) {
    throw new Error(`Cannot read ${file}: ${reasonOf(cause)}.`, { cause });
  }
}

async function keyFrom(given: string): Promise<string> {
  const lines = [];
  if (existsSync(given)) for await (const line of linesOf(bytesOf(given, longestKeyFile))) lines.push(line);
  const key = readPublicKey(given) ?? readPublicKey(lines.join('\n'));
  if (key) return key;
  throw new Error(
    '--key: expected an Ed25519 public key in hex, base64 or PEM, or a file that holds one. "gatehouse logs key" prints it.',
  );
}

function report(result: Verification, keyGiven: boolean): string {
  if (!result.valid) return `NOT VERIFIED. ${result.fault.message}`;
  const { manifest, events, erased } = result;
  const { tenant_id, first_seq, last_seq, from, to, created_at, public_key } = manifest;
  return [
    events === 0
      ? 'The manifest is intact, but its range holds no events, so none was checked.'
      : `Verified ${events} event(s), ${first_seq} to ${last_seq}: the chain is whole and matches its manifest.`,
    `Tenant ${tenant_id}, from ${from ?? 'the start'} to ${to ?? 'the time of the export'}, exported at ${created_at}.`,
    ...(erased > 0 ? [`${erased} event(s) have had their data erased, each by a recorded erasure.`] : []),
    ...(keyGiven
      ? [`Signed by the key that you gave, ${public_key}.`]
      : [
          `Signed by the key that the file itself names, ${public_key}.`,
          'This does not prove who made it: whoever changes a file can sign it again with a key of their own.',
          'To prove that, get the key from the server ("gatehouse logs key") and pass it as --key.',
        ]),
  ].join('\n');
}

function toJson(result: Verification, key_checked: boolean) {
  if (!result.valid) return result;
  const { tenant_id, export_id, created_at, from, to, first_seq, last_seq, last_hash, public_key } = result.manifest;
  const { valid, events, erased } = result;
  return {
    valid,
    key_checked,
    events,
    erased,
    tenant_id,
    export_id,
    created_at,
    from,
    to,
    first_seq,
    last_seq,
    last_hash,
    public_key,
  };
}

export function register(command: Command): void {
  command
    .argument('<file>', 'a jsonl export, or - for standard input')
    .option('--key <public-key>', 'the key that must have signed it, or a file that holds it')
    .action(async (file: string, { key }: { key?: string }) => {
      const publicKey = key === undefined ? undefined : await keyFrom(key);
      const result = await verifyExport(linesOf(bytesOf(file)), publicKey);
      present(command, toJson(result, key !== undefined), () => report(result, key !== undefined));
      if (!result.valid) process.exitCode = 1;
    });
}

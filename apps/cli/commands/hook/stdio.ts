/** The hook's ends of its pipes. */
import { writeSync } from 'node:fs';
import { parsePayload, type Fields } from './payload.js';

const maxPayloadBytes = 64 * 1024 * 1024;

/** Reads to the end even what is too large: a host that cannot finish writing may count the hook as failed. */
export async function readPayload(): Promise<Fields> {
  if (process.stdin.isTTY)
    throw new Error('An agent runs this command, with JSON on standard input. Try "gatehouse doctor".');
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise((resolve, reject) => {
    process.stdin.on('error', reject).on('end', resolve);
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxPayloadBytes) chunks.push(chunk);
    });
  });
  if (size > maxPayloadBytes) throw new Error(`The tool call is larger than ${maxPayloadBytes >> 20} MB.`);
  return parsePayload(Buffer.concat(chunks));
}

/** Exits at once, so that nothing can print a second object or keep the host waiting. */
export function replyAndExit(reply: object | undefined, code = 0): never {
  try {
    if (reply) writeSync(1, `${JSON.stringify(reply)}\n`);
  } catch {
    // With no way to print a deny, 2 is the exit code that hosts take for one.
    process.exit(2);
  }
  process.exit(code);
}

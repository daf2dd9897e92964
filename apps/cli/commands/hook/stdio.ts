/** The hook's ends of its pipes. */
import { writeSync } from 'node:fs';
import { parsePayload, type Fields } from './payload.js';

const maxPayloadBytes = 64 * 1024 * 1024;

export function readPayload(): Promise<Fields> {
  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise<Buffer>((resolve, reject) => {
    process.stdin.on('error', reject).on('end', () => resolve(Buffer.concat(chunks)));
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxPayloadBytes) reject(new Error(`The tool call is larger than ${maxPayloadBytes >> 20} MB.`));
      else chunks.push(chunk);
    });
  }).then(parsePayload);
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

/** The hook's ends of its pipes. */
import { fstatSync, writeFileSync } from 'node:fs';
import { parsePayload, type Fields } from '#hosts';

const maxPayloadBytes = 64 * 1024 * 1024;

/** The nearest that the hook knows to the moment at which its host called. */
export const startOfProcess = (): number => Math.floor(Date.now() - process.uptime() * 1000);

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

/** Node puts the null device in the place of a closed standard output, and writing to it succeeds. */
const goesNowhere = (): boolean => fstatSync(1).isCharacterDevice() && !process.stdout.isTTY;

/**
 * `objection` is the reason of any reply but a pass. If the reply cannot be delivered, the hook exits in the one other way
 * that every host takes for a deny: code 2, with text on standard error. Codex and Gemini CLI ignore the code alone.
 */
export function writeReply(reply: object | undefined, objection?: string): void {
  try {
    if (reply) writeFileSync(1, `${JSON.stringify(reply)}\n`);
    if (objection === undefined || !goesNowhere()) return;
  } catch {
    // Told below.
  }
  try {
    writeFileSync(2, `${objection ?? 'Gatehouse could not write its answer, so this action is blocked.'}\n`);
  } finally {
    process.exit(2);
  }
}

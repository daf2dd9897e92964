/** `gatehouse redact`: a filter that masks credentials and passes every other byte as it came. */
import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { parseRequestJson } from '#contract';
import { maskablePieces } from '#engine';
import { encodingAtStart } from '#files/text';
import { note, sayJson, wantsJson } from '../output.js';
import { openPolicy, type PolicySource } from '../policy-source.js';

/** Windows PowerShell saves UTF-16, in which no pattern would match. It comes out as UTF-8. */
async function* withoutUtf16(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of input) {
    // One character would not tell: the output of `find -print0` starts with a dot and a NUL.
    decoder ??= new TextDecoder(encodingAtStart(chunk, 2));
    yield decoder.encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}

/** One character a byte, which survives any encoding. */
async function* asLatin1(input: AsyncIterable<Buffer>): AsyncGenerator<string> {
  for await (const chunk of input) yield chunk.toString('latin1');
}

async function* masked(input: AsyncIterable<Buffer>, { redact }: PolicySource): AsyncGenerator<Buffer> {
  for await (const piece of maskablePieces(asLatin1(input))) {
    const bytes = Buffer.from(piece, 'latin1');
    const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
    yield Buffer.from(String((await redact(bytes.toString(encoding))).value), encoding);
  }
}

function jsonOrText(text: string): unknown {
  try {
    return parseRequestJson(text.replace(/^\ufeff/, ''));
  } catch {
    return text;
  }
}

export function register(command: Command): void {
  command
    .option('--policy <file>', "add this file's patterns, with no server")
    .option('--json', 'read all the input, as one JSON value if it is one, and print {"value": …}')
    .action(async ({ policy }: { policy?: string }) => {
      const source = await openPolicy(policy);
      // Asking first also shows an unreachable server before any input is read.
      const { enabled = true } = await source.redact('');
      note(`Policy: ${source.name}`);
      if (!enabled) note('It turns security.credential_redaction off, so nothing is masked.');

      const input = withoutUtf16(process.stdin);
      if (wantsJson(command)) sayJson(await source.redact(jsonOrText((await buffer(input)).toString())));
      else await pipeline(masked(input, source), process.stdout, { end: false });
    });
}

/** The lines of a stream, as they arrive, whether it is UTF-8 or UTF-16. */

function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8';
}

export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = '';
  for await (const chunk of stream) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const lines = decoder.decode(chunk, { stream: true }).split(/[\r\n]/);
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
  yield rest;
}

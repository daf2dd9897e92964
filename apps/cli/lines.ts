/** The lines of a stream, as they arrive, whether it is UTF-8 or UTF-16. */
import { encodingAtStart } from '#files/text';

export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = '';
  for await (const chunk of stream) {
    decoder ??= new TextDecoder(encodingAtStart(chunk));
    const lines = decoder.decode(chunk, { stream: true }).split(/[\r\n]/);
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
  yield rest;
}

/** Masks the credentials in what passes between an MCP client and its server, by the server's policy. */
import type { Client } from '#client';
import { isFields, type Fields } from '#hosts';

/** The protocol's own bookkeeping, some of which is named like a secret. */
const verbatim = new Set([
  'progressToken',
  'taskId',
  'task',
  'nextCursor',
  'requestedSchema',
  'tools',
  'maxTokens',
  'elicitationId',
  'requestState',
]);

/** The texts of a description that may quote the server's settings. A name must stay, since it is called by it. */
const shown = new Set(['instructions', 'title', 'description', 'default', 'uri', 'uriTemplate']);

/** Base64 holds no readable secret, and masking a chance match would corrupt it. */
function binaryKeyOf({ type, data, blob, uri }: Fields): string | undefined {
  if ((type === 'image' || type === 'audio') && typeof data === 'string') return 'data';
  return typeof blob === 'string' && typeof uri === 'string' ? 'blob' : undefined;
}

function mapDeep(value: unknown, onText: (text: string) => string, onBinary: (data: unknown) => unknown): unknown {
  if (typeof value === 'string') return onText(value);
  if (Array.isArray(value)) return value.map((item) => mapDeep(item, onText, onBinary));
  if (!isFields(value)) return value;
  const binary = binaryKeyOf(value);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      onText(key),
      key === binary ? onBinary(item) : mapDeep(item, onText, onBinary),
    ]),
  );
}

export class Masking {
  constructor(
    private readonly client: Client,
    private readonly hideKnown: (text: string) => string,
  ) {}

  /** Rejects if the value could not be masked, and then nothing of it may pass. */
  async fields<Value extends Fields>(value: Value): Promise<Value> {
    const binaries: unknown[] = [];
    const light = mapDeep(value, this.hideKnown, (data) => `#${binaries.push(data) - 1}`);
    const { value: masked } = await this.client.redact(light);
    if (!isFields(masked)) throw new Error('Gatehouse did not answer with the masked value.');
    return mapDeep(masked, String, (mark) => binaries[Number(String(mark).slice(1))] ?? mark) as Value;
  }

  /** What a server says of itself. Only the secrets that it was given are hidden, so that its schemas stay whole. */
  description<Value extends Fields>(value: Value): Value {
    return JSON.parse(JSON.stringify(value), (key, item) =>
      typeof item === 'string' && shown.has(key) ? this.hideKnown(item) : item,
    );
  }

  /** A message's parameters or result. */
  async body<Body extends Fields>(body: Body): Promise<Body> {
    const entries = Object.entries(body);
    const masked = await this.fields(Object.fromEntries(entries.filter(([key]) => !verbatim.has(key))));
    return { ...masked, ...Object.fromEntries(entries.filter(([key]) => verbatim.has(key))) } as Body;
  }
}

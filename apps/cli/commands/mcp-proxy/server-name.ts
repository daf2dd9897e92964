/** The name under which an MCP server's tools are judged. No call is judged under a guess, which no rule would match. */
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage, JSONRPCRequest, RequestId } from '@modelcontextprotocol/sdk/types.js';
import { textOf, valueAt } from '#hosts';

const protocolKey = 'io.modelcontextprotocol/';
const nameTimeout = 30_000;

/** What a request of the proxy's own must repeat of the client's, from revision 2026-07-28. */
export function protocolMetaOf({ params }: JSONRPCRequest): Record<string, unknown> | undefined {
  const meta = Object.entries(params?._meta ?? {}).filter(([key]) => key.startsWith(protocolKey));
  return meta.length > 0 ? Object.fromEntries(meta) : undefined;
}

export class ServerName {
  /** The last request whose answer should name the server. */
  private question: { readonly id: RequestId; readonly answered: Promise<void> } | undefined;
  private onAnswer = () => {};

  constructor(
    private readonly server: Transport,
    private name: string | undefined,
  ) {}

  fromClient({ id, method }: JSONRPCRequest): void {
    if (method === 'initialize') this.expect(id);
  }

  /** Up to revision 2025-11-25 the name is in the answer to `initialize`, and from 2026-07-28 in every result. */
  fromServer(message: JSONRPCMessage): void {
    if ('method' in message) return;
    const isAnswer = message.id === this.question?.id;
    const stamp = valueAt(message, 'result', '_meta', `${protocolKey}serverInfo`);
    const info = stamp ?? (isAnswer ? valueAt(message, 'result', 'serverInfo') : undefined);
    this.name ??= textOf(valueAt(info, 'name'));
    if (isAnswer) this.onAnswer();
  }

  /** A client of the later revision may start with a call, so the proxy then asks the server itself. */
  async for(request: JSONRPCRequest): Promise<string> {
    const meta = protocolMetaOf(request);
    if (!this.name && !this.question && meta) {
      const id = `gatehouse-${randomUUID()}`;
      this.expect(id);
      await this.server.send({
        jsonrpc: '2.0',
        id,
        method: 'server/discover',
        params: { _meta: meta },
      });
    }
    if (!this.name && this.question)
      await Promise.race([this.question.answered, setTimeout(nameTimeout, undefined, { ref: false })]);
    if (this.name) return this.name;
    throw new Error(
      'The MCP server has not told its name, which the policy goes by. Give "gatehouse mcp-proxy" a --name.',
    );
  }

  private expect(id: RequestId): void {
    this.question = { id, answered: new Promise((resolve) => (this.onAnswer = resolve)) };
  }
}

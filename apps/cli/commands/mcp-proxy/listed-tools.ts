/** What the server says of its tools. The proxy reads the client's listings, and asks for one itself only if that is not enough. */
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage, JSONRPCRequest, RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { ToolAnnotations } from '#contract';
import { textOf, valueAt } from '#hosts';
import { protocolMetaOf } from './server-name.js';

const listingTimeout = 3000;
const mostPages = 100;

const flag = (value: unknown): boolean | undefined => (typeof value === 'boolean' ? value : undefined);

export class ListedTools {
  /** Annotations can only add findings, so a tool keeps its last ones until it is listed anew. */
  private readonly annotations = new Map<string, ToolAnnotations | undefined>();
  /** The tools that were listed since the list last changed. */
  private readonly current = new Set<string>();
  /** Each request for a page that has no answer yet, with who wants the next page's cursor. */
  private readonly asked = new Map<RequestId, (cursor: string | undefined) => void>();
  private listing: Promise<unknown> | undefined;

  constructor(private readonly server: Transport) {}

  fromClient({ id, method }: JSONRPCRequest): void {
    if (method === 'tools/list') this.asked.set(id, () => undefined);
  }

  fromServer(message: JSONRPCMessage): void {
    if ('method' in message) {
      if (message.method !== 'notifications/tools/list_changed') return;
      this.current.clear();
      this.listing = undefined;
    } else if (message.id !== undefined && this.asked.has(message.id)) {
      for (const tool of [valueAt(message, 'result', 'tools')].flat()) this.learn(tool);
      this.asked.get(message.id)?.(textOf(valueAt(message, 'result', 'nextCursor')));
      this.asked.delete(message.id);
    }
  }

  async annotationsOf(name: string, call: JSONRPCRequest): Promise<ToolAnnotations | undefined> {
    if (!this.current.has(name))
      await (this.listing ??= Promise.race([
        this.list(call).catch(() => undefined),
        setTimeout(listingTimeout, undefined, { ref: false }),
      ]));
    return this.annotations.get(name);
  }

  private learn(tool: unknown): void {
    const name = textOf(valueAt(tool, 'name'));
    if (!name) return;
    const readOnlyHint = flag(valueAt(tool, 'annotations', 'readOnlyHint'));
    const destructiveHint = flag(valueAt(tool, 'annotations', 'destructiveHint'));
    const saysAnything = readOnlyHint !== undefined || destructiveHint !== undefined;
    this.annotations.set(name, saysAnything ? { readOnlyHint, destructiveHint } : undefined);
    this.current.add(name);
  }

  private async list(call: JSONRPCRequest): Promise<void> {
    let cursor: string | undefined;
    for (let page = 0; page === 0 || (cursor && page < mostPages); page++) {
      const id = `gatehouse-${randomUUID()}`;
      const next = new Promise<string | undefined>((resolve) => this.asked.set(id, resolve));
      const params = { cursor, _meta: protocolMetaOf(call) };
      await this.server.send({ jsonrpc: '2.0', id, method: 'tools/list', params });
      cursor = await next;
    }
  }
}

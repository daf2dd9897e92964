/** Passes every MCP message on, whatever the two sides can do, but each tool call only after its decision. */
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { ActionRefused, type Client } from '#client';
import type { Decision, DecisionRequest } from '#contract';
import { failureReason, Gathering, isFields, textOf } from '#hosts';
import { note } from '../../output.js';
import { configFolder } from '../../profile.js';
import { ListedTools } from './listed-tools.js';
import type { Masking } from './masking.js';
import { RunningCalls } from './running-calls.js';
import { ServerName } from './server-name.js';

export interface RelayOptions {
  readonly client: Transport;
  readonly server: Transport;
  readonly gatehouse: Client;
  readonly masking: Masking;
  /** The server's name in the policy. Without it, the name that the server gives itself. */
  readonly name: string | undefined;
  readonly context: Omit<DecisionRequest, 'action'>;
  /** Milliseconds to wait for an approval. */
  readonly wait: number | undefined;
}

/** Their answers describe the server, and a schema's `password` property is no secret. */
const descriptive =
  /^(?:initialize|ping|server\/discover|logging\/setLevel|(?:tools|prompts|resources|resources\/templates)\/list)$/;
const carriesData =
  /^(?:notifications\/(?:message|progress|tasks\/status)|sampling\/createMessage|elicitation\/create)$/;
const heartbeatInterval = 10_000;

const errorReply = (id: RequestId | undefined, code: number, message: string): JSONRPCMessage => ({
  jsonrpc: '2.0',
  id,
  error: { code, message },
});

/** As a result rather than a protocol error, so that the model reads the reason. */
const toolError = (id: RequestId, text: string): JSONRPCMessage => ({
  jsonrpc: '2.0',
  id,
  result: { resultType: 'complete', content: [{ type: 'text', text }], isError: true },
});

export class Relay {
  /** The method of each of the client's requests that has no answer yet. */
  private readonly open = new Map<RequestId, string>();
  private readonly held = new Map<RequestId, AbortController>();
  private readonly running: RunningCalls;
  private readonly serverName: ServerName;
  private readonly tools: ListedTools;
  /** Masking takes time, and the server's messages must keep their order. */
  private deliveries: Promise<void> = Promise.resolve();

  constructor(private readonly options: RelayOptions) {
    this.serverName = new ServerName(options.server, options.name);
    this.running = new RunningCalls(options.gatehouse);
    this.tools = new ListedTools(options.server);
    options.client.onmessage = (message) => void this.fromClient(message).catch(report);
    options.server.onmessage = (message) => {
      this.serverName.fromServer(message);
      this.tools.fromServer(message);
      this.running.fromServer(message);
      this.deliveries = this.deliveries.then(() => this.fromServer(message)).catch(report);
    };
  }

  get isIdle(): boolean {
    return this.open.size === 0;
  }

  /** Delivers what the server has already said, and fails what it never will answer. */
  async finish(why: string): Promise<void> {
    for (const call of this.held.values()) call.abort();
    await this.deliveries;
    for (const id of this.open.keys()) await this.answer(id, errorReply(id, ErrorCode.ConnectionClosed, why));
    await this.running.finish();
  }

  private async fromClient(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message)) return this.options.server.send(message);
    if ('id' in message) {
      // Otherwise a call's result could be taken for the answer to a listing, and go unmasked.
      if (this.open.has(message.id))
        return this.options.client.send(errorReply(message.id, ErrorCode.InvalidRequest, 'This id is already in use.'));
      this.open.set(message.id, message.method);
      this.serverName.fromClient(message);
      this.tools.fromClient(message);
      return message.method === 'tools/call' ? this.call(message) : this.options.server.send(message);
    }
    if (message.method === 'tools/call') return note('gatehouse: dropped a tool call that has no id.');
    const cancelled = message.method === 'notifications/cancelled' && message.params?.requestId;
    if (typeof cancelled === 'string' || typeof cancelled === 'number') {
      this.open.delete(cancelled);
      this.running.abandon(cancelled);
      this.held.get(cancelled)?.abort();
    }
    return this.options.server.send(message);
  }

  private async call(request: JSONRPCRequest): Promise<void> {
    const { gatehouse, masking, server, context, wait } = this.options;
    const { id, params = {} } = request;
    const [name, given] = [textOf(params.name), params.arguments ?? undefined];
    if (!name || !(given === undefined || isFields(given))) {
      return this.answer(
        id,
        errorReply(id, ErrorCode.InvalidParams, 'A tool call needs a name, and its arguments as an object.'),
      );
    }

    const hold = new AbortController();
    this.held.set(id, hold);
    let decision: Decision | undefined;
    let heartbeat: NodeJS.Timeout | undefined;
    try {
      const action = { kind: 'tool', server: await this.serverName.for(request), name, arguments: given } as const;
      const { session } = context;
      const gathering = new Gathering({
        cwd: process.cwd(),
        session,
        stateFolder: configFolder(),
        call: `mcp-${process.pid}-${id}`,
      });
      const [gathered] = await gathering.requestsFor([action]);
      const permit = await gatehouse.guard(
        { ...gathered, action: { ...action, annotations: await this.tools.annotationsOf(name, request) }, ...context },
        {
          signal: hold.signal,
          wait,
          withdraw: true,
          onAsk: ({ approval }) => (heartbeat = this.keepWaiting(request, approval?.id)),
        },
      );
      decision = permit.decision;
      const masked = given && (await masking.fields(given));
      await gathering.start();
      if (hold.signal.aborted) return this.running.skip(decision);
      this.running.start(id, decision, gathering);
      await server.send({ ...request, params: { ...params, arguments: masked } });
    } catch (error) {
      this.running.skip(error instanceof ActionRefused ? error.decision : decision);
      const isVerdict = error instanceof ActionRefused && error.kind !== 'failed';
      if (!hold.signal.aborted)
        await this.answer(
          id,
          toolError(id, isVerdict ? `Gatehouse blocked this call. ${error.message}` : failureReason(error)),
        );
    } finally {
      clearInterval(heartbeat);
      this.held.delete(id);
    }
  }

  /** Progress keeps some clients from timing out. It stays below 1, since the tool's own must come after it. */
  private keepWaiting({ params }: JSONRPCRequest, approvalId: string | undefined): NodeJS.Timeout | undefined {
    const message = `Waiting for approval ${approvalId}.`;
    note(`gatehouse: ${message}`);
    const progressToken = params?._meta?.progressToken;
    if (progressToken === undefined) return undefined;
    let beats = 0;
    const beat = () =>
      void this.options.client.send({
        jsonrpc: '2.0',
        method: 'notifications/progress',
        params: { progressToken, progress: beats++ / 1e6, message },
      });
    beat();
    return setInterval(beat, heartbeatInterval);
  }

  private async fromServer(message: JSONRPCMessage): Promise<void> {
    const { client, server, masking } = this.options;
    if ('method' in message) {
      if (!carriesData.test(message.method) || !message.params) return client.send(message);
      try {
        return await client.send({ ...message, params: await masking.body(message.params) });
      } catch (error) {
        return 'id' in message
          ? server.send(errorReply(message.id, ErrorCode.InternalError, withheld(error)))
          : note(`gatehouse: ${withheld(error)}`);
      }
    }

    const { id } = message;
    const method = id === undefined ? undefined : this.open.get(id);
    // A late answer to a cancelled request, or the answer to the proxy's own.
    if (id !== undefined && method === undefined) return;
    let reply: JSONRPCMessage = message;
    try {
      if ('error' in message) reply = { ...message, error: await masking.fields(message.error) };
      else if (descriptive.test(method ?? '')) reply = { ...message, result: masking.description(message.result) };
      else reply = { ...message, result: await masking.body(message.result) };
    } catch (error) {
      const ran = method === 'tools/call' && id !== undefined;
      reply = ran
        ? toolError(id, `The tool ran. ${withheld(error)}`)
        : errorReply(id, ErrorCode.InternalError, withheld(error));
    }
    return id === undefined ? client.send(reply) : this.answer(id, reply);
  }

  private async answer(id: RequestId, reply: JSONRPCMessage): Promise<void> {
    if (this.open.delete(id)) await this.options.client.send(reply);
  }
}

const withheld = (error: unknown): string =>
  `Gatehouse could not mask the server's message, so it is withheld. ${(error as Error).message}`;

const report = (error: Error): void => note(`gatehouse: ${error.message}`);

/** The tool calls that have been passed on to the server, and the report on how each one ends. */
import { setTimeout } from 'node:timers/promises';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { Client } from '#client';
import type { Decision, ExecutionStatus } from '#contract';
import type { Gathering } from '#hosts';

/** Milliseconds that the last reports may take once the proxy is stopping. */
const lastWait = 1000;

export class RunningCalls {
  private readonly calls = new Map<RequestId, { decision: Decision; gathering: Gathering }>();
  private readonly reports = new Set<Promise<unknown>>();

  constructor(private readonly gatehouse: Client) {}

  start(id: RequestId, decision: Decision, gathering: Gathering): void {
    this.calls.set(id, { decision, gathering });
  }

  fromServer(message: JSONRPCMessage): void {
    if ('method' in message || message.id === undefined) return;
    this.calls.get(message.id)?.gathering.end();
    this.end(message.id, 'error' in message || message.result.isError === true ? 'failed' : 'ran');
  }

  /** The server has the call, and its answer will never be heard. */
  abandon(id: RequestId): void {
    this.end(id, 'failed');
  }

  /** For a call that was never passed on. */
  skip(decision: Decision | undefined): void {
    this.report(decision, 'skipped');
  }

  async finish(): Promise<void> {
    for (const id of this.calls.keys()) this.abandon(id);
    await Promise.race([Promise.all(this.reports), setTimeout(lastWait, undefined, { ref: false })]);
  }

  private end(id: RequestId, status: ExecutionStatus): void {
    this.report(this.calls.get(id)?.decision, status);
    this.calls.delete(id);
  }

  private report(decision: Decision | undefined, status: ExecutionStatus): void {
    if (!decision?.id) return;
    const sent = this.gatehouse.report({ decision_id: decision.id, status }).finally(() => this.reports.delete(sent));
    this.reports.add(sent);
  }
}

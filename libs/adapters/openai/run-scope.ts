/** The guarded run that the present code is part of. It reaches into handoffs, and into runs that a tool starts. */
import { AsyncLocalStorage } from 'node:async_hooks';
import type { ToolCall } from '../core/call-actions.js';
import type { Permit, Refusal, ToolGuard } from '../core/tool-guard.js';

export class RunScope {
  /** By the SDK's object for each call, since two agents' models may use the same id. */
  readonly permits = new WeakMap<object, Permit>();
  /** A shell or an editor is handed only the call's action or operation. */
  readonly callIds = new WeakMap<object, string>();

  constructor(
    readonly guard: ToolGuard,
    private readonly run: Pick<ToolCall, 'session' | 'signal'>,
  ) {}

  check(call: ToolCall): Promise<Permit | Refusal> {
    return this.guard.check({ ...call, ...this.run });
  }

  /** Only the first word on a call counts. */
  end(call: object, hasFailed: boolean, result?: unknown): void {
    this.permits.get(call)?.end(hasFailed, result);
    this.permits.delete(call);
  }
}

export const scopes = new AsyncLocalStorage<RunScope>();

/** The decisions on one tool call, and the report on them. */
import { once } from 'node:events';
import type { Client, WaitOptions } from '#client';
import type { Decision } from '#contract';
import type { Ending } from '#hosts/calls';

export class CallDecisions {
  private readonly asked: Promise<Decision | undefined>[] = [];

  constructor(private readonly client: Client) {}

  /** The client through which to decide the call. */
  recording({ wait, onAsk }: WaitOptions, signal: AbortSignal): Client {
    const { client, asked } = this;
    return {
      ...client,
      // An abort leaves the request running, since only its answer names the approval that must be withdrawn.
      async decide(request) {
        signal.throwIfAborted();
        const decision = client.decide(request);
        asked.push(decision.catch(() => undefined));
        return Promise.race([decision, once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
      },
      enforce: (decision) => client.enforce(decision, { wait, onAsk, signal }),
    };
  }

  /** By each decision's id, since models reuse the ids of calls. It also withdraws what is pending, and never rejects. */
  async report(ending: Ending): Promise<void> {
    const reports = this.asked.map(async (asked) => {
      const decision = await asked;
      if (decision?.id) await this.client.report({ ...ending, decision_id: decision.id });
    });
    await Promise.all(reports);
  }
}

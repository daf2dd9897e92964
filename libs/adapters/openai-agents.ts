/** The OpenAI Agents SDK. A whole run is guarded, so that no agent that takes part in it is left out. */
import { randomUUID } from 'node:crypto';
import { Agent, Runner, type IndividualRunOptions, type run } from '@openai/agents';
import type { AdapterOptions, ToolMapping } from './core/options.js';
import { ToolGuard } from './core/tool-guard.js';
import { instrumentAgents } from './openai/agents.js';
import { RunScope, scopes } from './openai/run-scope.js';

export type { AdapterOptions, ToolMapping };

type Run = typeof run;

instrumentAgents();

/** The SDK's `run`, or a runner's, with every tool call judged by Gatehouse. */
export function withGatehouse(runner: Run | Runner, options: AdapterOptions = {}): Run {
  if (runner instanceof Agent) throw new Error('Wrap the run, not the agent: withGatehouse(run)(agent, input).');
  const guard = new ToolGuard('openai-agents', options);
  const start = typeof runner === 'function' ? runner : runner.run.bind(runner);
  const groupId = runner instanceof Runner ? runner.config.groupId : undefined;

  return async function guardedRun(agent: unknown, input: unknown, given?: IndividualRunOptions) {
    if (!(agent instanceof Agent))
      throw new Error(
        'Gatehouse cannot guard an agent from another copy of @openai/agents. Install one version of it, and load it with "import", not "require".',
      );
    const session = given?.conversationId ?? (await given?.session?.getSessionId()) ?? groupId ?? randomUUID();
    const scope = new RunScope(guard, { session, signal: given?.signal });
    return scopes.run(scope, () => Reflect.apply(start, undefined, [agent, input, given]));
  } as Run;
}

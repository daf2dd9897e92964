/** Function tools and MCP tools take guardrails. Wrapping `invoke` would count the wait against the tool's time-out. */
import {
  defineToolInputGuardrail,
  defineToolOutputGuardrail,
  getCurrentSpan,
  ToolGuardrailFunctionOutputFactory as Output,
  type FunctionTool,
  type MCPServer,
} from '@openai/agents';
import { orNothing } from '#hosts/calls';
import { scopes } from './run-scope.js';

const name = 'gatehouse';
/** By identity, so that a user's guardrail of the same name is not taken for one. */
const ours = new WeakSet<object>();
const isOurs = ({ run }: { run: object }): boolean => ours.has(run);

function marked<Guardrail extends { run: object }>(guardrail: Guardrail): Guardrail {
  ours.add(guardrail.run);
  return guardrail;
}

/** The SDK names a server that was given no name by its command line or URL, which may hold a secret. */
const labelOf = (server: MCPServer): string =>
  /^(?:stdio|sse|streamable-http): /.test(server.name) ? 'mcp' : server.name;

/** A patch may come as bare text. */
const parsed = (input: string): unknown => orNothing((): unknown => JSON.parse(input)) ?? input;

const beforeCall = ({ server, schema }: { server?: string; schema?: unknown }) =>
  defineToolInputGuardrail({
    name,
    async run({ toolCall }) {
      const scope = scopes.getStore();
      if (!scope) return Output.allow();
      const { name: called, arguments: input, callId: id } = toolCall;
      const mcp = server ? { server, name: called.replace(/^mcp_.+?__/, '') } : undefined;
      const answer = await scope.check({ name: called, schema, input: parsed(input), id, mcp });
      if (answer.refusal !== undefined) return Output.rejectContent(answer.refusal);
      scope.permits.set(toolCall, answer);
      return Output.allow();
    },
  });

/** The SDK catches a tool's error or time-out. It leaves only a mark on the trace, if that is on, and by default this text. */
const failureText = /^(?:An error occurred while running the tool\.|Tool '.*' timed out after \d+ms\.$)/;

const hasFailed = (output: unknown): boolean =>
  Boolean(getCurrentSpan()?.error) || (typeof output === 'string' && failureText.test(output));

const afterCall = defineToolOutputGuardrail({
  name,
  async run({ toolCall, output }) {
    scopes.getStore()?.end(toolCall, hasFailed(output), output);
    return Output.allow();
  },
});

/** Only the server knows which tools are its own. */
export function guardServer(server: MCPServer): void {
  const { toolInputGuardrails: guardrails = [] } = server;
  if (!guardrails.some(isOurs))
    server.toolInputGuardrails = [...guardrails, marked(beforeCall({ server: labelOf(server) }))];
}

/** Last before the call, so that nobody is asked about one that another guardrail rejects, and first after it. */
export function guardFunction(tool: FunctionTool<unknown, never>): void {
  const { inputGuardrails = [], outputGuardrails = [] } = tool;
  if (!inputGuardrails.some(isOurs))
    tool.inputGuardrails = [...inputGuardrails, marked(beforeCall({ schema: tool.parameters }))];
  if (!outputGuardrails.includes(afterCall)) tool.outputGuardrails = [afterCall, ...outputGuardrails];
}

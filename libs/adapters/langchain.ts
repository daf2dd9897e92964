/** LangChain's `createAgent`, through a middleware around each tool call. */
import {
  createMiddleware,
  ToolInvocationError,
  ToolMessage,
  type AgentMiddleware,
  type ToolCallRequest,
} from 'langchain';
import { textOf, valueAt } from '#hosts/calls';
import type { AdapterOptions, ToolMapping } from './core/options.js';
import { ToolGuard } from './core/tool-guard.js';

export type { AdapterOptions, ToolMapping };

interface AgentParameters {
  readonly model?: unknown;
  readonly tools?: readonly object[];
  readonly middleware?: readonly Pick<AgentMiddleware, 'name' | 'tools'>[];
}

/** Without a thread, the id that LangGraph gives the first message lasts as long as the run. */
function sessionOf({ runtime, state }: ToolCallRequest): string | undefined {
  const thread = runtime.configurable?.thread_id;
  return thread === undefined ? state.messages[0]?.id : String(thread);
}

/** A tool that the provider runs is only a description, with a name or a type. */
const hostedNameOf = (tool: object): string[] =>
  'invoke' in tool ? [] : [textOf(valueAt(tool, 'name')) ?? textOf(valueAt(tool, 'type')) ?? 'unnamed'];

/**
 * LangChain hands a tool's error to the model, unless a middleware wraps tool calls: then the error ends the run.
 * So where this is the only one, it does what LangChain would have done.
 */
function middlewareOf(guard: ToolGuard, isOnlyWrapper: boolean) {
  return createMiddleware({
    name: 'Gatehouse',
    async wrapToolCall(request, handler) {
      const { toolCall, tool, runtime } = request;
      const { id, args: input } = toolCall;
      // Another middleware may have put a different tool in the place of the one that was called.
      const name = textOf(tool?.name) ?? toolCall.name;
      const error = (content: string) =>
        new ToolMessage({ content, name: toolCall.name, tool_call_id: id ?? '', status: 'error' });

      const answer = await guard.check({
        name,
        schema: valueAt(tool, 'schema'),
        input,
        id,
        session: sessionOf(request),
        signal: runtime.signal,
      });
      if (answer.refusal !== undefined) return error(answer.refusal);
      try {
        const result = await handler(request);
        answer.end(valueAt(result, 'status') === 'error');
        return result;
      } catch (thrown) {
        const isInterrupt = valueAt(thrown, 'is_bubble_up') === true;
        answer.end(!isInterrupt);
        const isHandled = isInterrupt || runtime.signal?.aborted || ToolInvocationError.isInstance(thrown);
        if (isHandled || !isOnlyWrapper) throw thrown;
        return error(`${String(thrown)}\n Please fix your mistakes.`);
      }
    },
  });
}

/** The parameters of `createAgent`, with Gatehouse as the last middleware, so that it judges what the others pass on. */
export function withGatehouse<const Parameters extends AgentParameters>(
  parameters: Parameters,
  options: AdapterOptions = {},
): Parameters {
  const guard = new ToolGuard('langchain', options);
  const { tools = [], middleware = [] } = parameters;
  guard.requireAccepted([...tools, ...middleware.flatMap((each) => each.tools ?? [])].flatMap(hostedNameOf));
  const isOnlyWrapper = !middleware.some((each) => valueAt(each, 'wrapToolCall'));
  return { ...parameters, middleware: [...middleware, middlewareOf(guard, isOnlyWrapper)] };
}

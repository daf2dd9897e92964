/** The Vercel AI SDK. Its own approvals end the call instead of waiting, so each tool's `execute` is wrapped. */
import { randomUUID } from 'node:crypto';
import type { InferToolInput, ModelMessage, ToolSet } from 'ai';
import { valueAt } from '#hosts/calls';
import type { AdapterOptions, ToolMapping } from './core/options.js';
import { ToolGuard, type Permit } from './core/tool-guard.js';

export type { AdapterOptions, ToolMapping };

export type ToolMappings<Tools extends ToolSet> = {
  readonly [Name in keyof Tools]?: ToolMapping<InferToolInput<Tools[Name]>>;
};

type AnyTool = ToolSet[string];
type Execute = (input: unknown, call: Call) => unknown;

interface Call {
  readonly toolCallId: string;
  readonly messages?: readonly ModelMessage[];
  readonly abortSignal?: AbortSignal;
}

const sessions = new WeakMap<ModelMessage, string>();

/** The SDK names no conversation, and one set of tools may serve many people. So each prompt is a session. */
function sessionOf({ messages }: Call): string | undefined {
  const prompt = messages?.findLast(({ role }) => role === 'user');
  if (prompt && !sessions.has(prompt)) sessions.set(prompt, randomUUID());
  return prompt && sessions.get(prompt);
}

const isStream = (result: unknown): result is AsyncIterable<unknown> => Symbol.asyncIterator in Object(result);

/** What the tool yields, or else its one result. */
async function* resultsOf(permit: Permit, execute: () => unknown): AsyncGenerator {
  let last: unknown;
  let hasFailed = true;
  try {
    const result = execute();
    for await (last of isStream(result) ? result : [result]) yield last;
    hasFailed = valueAt(last, 'isError') === true;
  } finally {
    permit.end(hasFailed, last);
  }
}

function guarded(guard: ToolGuard, name: string, tool: AnyTool): AnyTool {
  const execute = tool.execute as Execute | undefined;
  if (!execute) return tool;
  // A provider's tool can be listed under any name, and its id, such as `anthropic.bash_20250124`, says what it is.
  const knownAs = tool.type === 'provider' ? tool.id.replace(/^[^.]*\.|_\d{8}$/g, '') : undefined;
  const described = { name, knownAs, schema: tool.inputSchema };

  async function* stream(input: unknown, call: Call): AsyncGenerator {
    const { toolCallId: id, abortSignal: signal } = call;
    const answer = await guard.check({ ...described, input, id, signal, session: sessionOf(call) });
    // The SDK hands an error to the model, whereas a result would have to fit the tool's type.
    if (answer.refusal !== undefined) throw new Error(answer.refusal);
    yield* resultsOf(answer, () => execute?.call(tool, input, call));
  }

  async function lastResult(input: unknown, call: Call): Promise<unknown> {
    let last: unknown;
    for await (const result of stream(input, call)) last = result;
    return last;
  }

  // The SDK must be given a stream or a promise at once, before the verdict lets the tool show which it returns.
  const streams = Object.prototype.toString.call(execute) === '[object AsyncGeneratorFunction]';
  return Object.create(Object.getPrototypeOf(tool), {
    ...Object.getOwnPropertyDescriptors(tool),
    execute: { value: streams ? stream : lastResult, enumerable: true, writable: true, configurable: true },
  });
}

/** The same tools, each of which asks Gatehouse before it runs. */
export function withGatehouse<Tools extends ToolSet>(
  tools: Tools,
  options: AdapterOptions<ToolMappings<NoInfer<Tools>>> = {},
): Tools {
  const guard = new ToolGuard('vercel-ai', options);
  const entries = Object.entries(tools);
  guard.requireAccepted(entries.flatMap(([name, { execute }]) => (execute ? [] : name)));
  return Object.fromEntries(entries.map(([name, tool]) => [name, guarded(guard, name, tool)])) as Tools;
}

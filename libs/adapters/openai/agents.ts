/**
 * Prepares the tools of every agent, as the SDK asks for them. Nothing less reaches the agent behind `asTool`, which the SDK
 * keeps to itself, or the tools of a run that is restored from its state. Outside a guarded run they behave as before.
 */
import { Agent, attachClientToolSearchExecutor, getClientToolSearchExecutor, type Tool } from '@openai/agents';
import { isFields, textOf, valueAt } from '#hosts/calls';
import { guardFunction, guardServer } from './function-tools.js';
import { guardedEditor, guardedShell } from './local-tools.js';
import { scopes } from './run-scope.js';

const searches = new WeakSet<Tool>();

/** A tool search runs nothing, but may load tools that the agent does not list. */
function guardSearch(tool: Extract<Tool, { type: 'hosted_tool' }>): void {
  const search = getClientToolSearchExecutor(tool);
  if (!search || searches.has(tool)) return;
  searches.add(tool);
  attachClientToolSearchExecutor(tool, async (request) => guardAll([(await search(request)) ?? []].flat()));
}

/** In place, since the SDK knows a tool by its identity. False if its calls cannot be stopped. */
function guard(tool: Tool): boolean {
  if (tool.type === 'function') guardFunction(tool);
  else if (tool.type === 'shell' && tool.shell) tool.shell = guardedShell(tool.shell, tool.name);
  else if (tool.type === 'apply_patch') tool.editor = guardedEditor(tool.editor, tool.name);
  else if (tool.type === 'hosted_tool' && tool.providerData?.type === 'tool_search') guardSearch(tool);
  else return false;
  return true;
}

/** All hosted MCP servers have the same name, so each goes by its label. */
const nameOf = (tool: Tool): string => textOf(valueAt(tool, 'providerData', 'server_label')) ?? tool.name;

function guardAll<Tools extends Tool[]>(tools: Tools): Tools {
  const unguardable = tools.filter((tool) => !guard(tool));
  scopes.getStore()?.guard.requireAccepted(unguardable.map(nameOf));
  return tools;
}

function noteEvent(event: unknown, details: unknown): void {
  const [scope, call] = [scopes.getStore(), valueAt(details, 'toolCall')];
  if (!scope || !isFields(call)) return;
  const input = call.action ?? call.operation;
  if (event === 'agent_tool_start' && isFields(input)) scope.callIds.set(input, String(call.callId));
  // A call that ends without having reached its output guardrails has thrown.
  if (event === 'agent_tool_end') scope.end(call, true);
}

export function instrumentAgents(): void {
  const { prototype } = Agent;
  // oxlint-disable-next-line typescript/unbound-method -- Each is called on its agent below.
  const { getAllTools, emit } = prototype;
  prototype.getAllTools = async function (...args) {
    this.mcpServers.forEach(guardServer);
    return guardAll(await getAllTools.apply(this, args));
  };
  prototype.emit = function (event, ...args) {
    noteEvent(event, args.at(-1));
    return Reflect.apply(emit, this, [event, ...args]);
  };
}

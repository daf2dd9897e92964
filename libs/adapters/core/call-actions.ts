/** From an SDK's tool call to the actions that it would take. */
import type { Action } from '#contract';
import {
  argumentsOf,
  contextIn,
  distinct,
  isUnder,
  realPathOf,
  tools,
  type MovedFolder,
  type Tool,
} from '#hosts/calls';
import { functionTool, mcpTool, type FunctionTool } from '../function-tools/index.js';
import type { ToolMapping } from './options.js';

export interface ToolCall extends FunctionTool {
  readonly input: unknown;
  readonly id?: string;
  readonly session?: string;
  /** Ends the wait for a verdict or an approval. */
  readonly signal?: AbortSignal;
  /** How to read the input, if the SDK says what kind of tool this is. */
  readonly tool?: Tool;
  /** For an MCP server's tool, unless its name is `mcp__SERVER__TOOL`. */
  readonly mcp?: { readonly server: string; readonly name: string };
  /** Only if the tool is known to run on this machine. */
  readonly place?: { readonly cwd: string; readonly root: string; readonly movedFolder?: MovedFolder };
}

/** An SDK may have parsed an argument into an object such as a `URL`, which is judged as the text that it came from. */
export const fieldsOf = ({ input }: ToolCall) => argumentsOf(JSON.parse(JSON.stringify(input ?? null)));

function inFolder(action: Action, folder: string): Action {
  if (action.kind !== 'command' && action.kind !== 'file') return action;
  const { cwd = folder } = action;
  return action.kind === 'file' ? { real_path: realPathOf(action.path, cwd), ...action, cwd } : { ...action, cwd };
}

/**
 * A tool may run in this process's folder, or in a container or on another machine. So its action goes with no folder,
 * and with this one as a second reading, which counts if it finds more.
 */
function inAnyFolder(action: Action): Action[] {
  if (!('cwd' in action) || !action.cwd || !isUnder(action.cwd, process.cwd())) return [action];
  return [{ ...action, cwd: undefined, ...(action.kind === 'file' && { real_path: undefined }) }, action];
}

/** There is always at least one. Throws if the call cannot be read. */
export function actionsOf(call: ToolCall, sdk: string, mapping: ToolMapping | undefined): Action[] {
  const { name, mcp = tools.mcpNameOf(name), place } = call;
  const { cwd, movedFolders } = contextIn(place?.cwd ?? process.cwd());
  const tool = call.tool ?? (mcp ? mcpTool(mcp.server, mcp.name) : functionTool(sdk, call));
  const found = mapping
    ? [mapping(call.input) ?? []].flat().map((action) => inFolder(action, cwd))
    : tool(fieldsOf(call), { cwd, movedFolders: movedFolders.concat(place?.movedFolder ?? []) });
  if (found.length === 0) return tools.toolCall(mcp?.server ?? sdk, mcp?.name ?? name, fieldsOf(call));
  return distinct(place ? found : found.flatMap(inAnyFolder));
}

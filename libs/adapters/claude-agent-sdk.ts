/** The Claude Agent SDK, through its hooks. They see every call, which `canUseTool` does not. */
import { resolve } from 'node:path';
import type { HookCallback, HookCallbackMatcher, HookInput, Options, Settings } from '@anthropic-ai/claude-agent-sdk';
import type { Action } from '#contract';
import { claude, claudeTools, comparable, distinct, durationOf, ending, tools, valueAt } from '#hosts/calls';
import type { ToolCall } from './core/call-actions.js';
import type { AdapterOptions, ToolMapping } from './core/options.js';
import { ToolGuard } from './core/tool-guard.js';

export type { AdapterOptions, ToolMapping };

type ToolInput = Extract<HookInput, { tool_name: string; tool_use_id: string }>;

/** Seconds. A policy lets an approval wait for a week at most, and the SDK would give up after ten minutes. */
const hookTimeout = 8 * 24 * 3600;

function callOf(input: ToolInput, { cwd = '.', env }: Options): ToolCall {
  const { tool_name: name, tool_input, tool_use_id: id, session_id: session } = input;
  const movedFolder = { folder: env?.CLAUDE_CONFIG_DIR, usualName: '.claude' };
  // The user's own tools, which the SDK serves from this process, may do their work anywhere.
  const isOwn = valueAt(input, 'mcp_server', 'source') === 'sdk';
  const place = isOwn ? undefined : { cwd: input.cwd, root: resolve(cwd), movedFolder };
  const tool = tools.mcpNameOf(name) ? undefined : tools.toolNamed(name, claude.name, claudeTools);
  return { name, input: tool_input, id, session, place, tool };
}

const asRun = (actions: Action[]): Action[] => distinct(actions.map((action) => comparable(claude, action)));

/** In bare mode Claude Code calls no hook. A settings file can turn that on too, and only `settings` outranks it. */
function settingsWithHooksOn({ env = process.env, extraArgs = {}, settings = {} }: Options): Settings {
  if (typeof settings === 'string' || 'settings' in extraArgs)
    throw new Error(
      'Gatehouse must add to the option "settings" to keep hooks on. Pass it as an object, not as a file.',
    );
  const isBare = [env, settings.env].some((each) =>
    /^(?:1|true|yes|on)$/i.test(each?.CLAUDE_CODE_SIMPLE?.trim() ?? ''),
  );
  if (isBare || 'bare' in extraArgs)
    throw new Error(
      'Claude Code calls no hook in bare mode, so Gatehouse cannot guard it. Leave out "bare" and CLAUDE_CODE_SIMPLE.',
    );
  return { ...settings, env: { ...settings.env, CLAUDE_CODE_SIMPLE: '0' } };
}

/** The options of `query`, with hooks that ask Gatehouse before each tool call and report how it ended. */
export function withGatehouse(options: Options = {}, adapterOptions: AdapterOptions = {}): Options {
  // The SDK would ignore hooks in that place, and run unguarded.
  if ('prompt' in options)
    throw new Error('Wrap only the options: query({ prompt, options: withGatehouse(options) }).');
  const guard = new ToolGuard(claude.name, adapterOptions);

  const before: HookCallback = async (input, _, { signal }) => {
    const { hook_event_name: hookEventName } = input;
    if (hookEventName !== 'PreToolUse' && hookEventName !== 'PreSkillShellCommand') return {};
    const { refusal } = await guard.check({ ...callOf(input, options), signal });
    // No opinion, which leaves the SDK's own permissions in force.
    if (refusal === undefined) return {};
    return { hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: refusal } };
  };

  const after: HookCallback = async (input) => {
    if (input.hook_event_name === 'PostToolUse' || input.hook_event_name === 'PostToolUseFailure')
      guard.reportEnd(callOf(input, options), claude.ending(input) ?? ending(false), asRun, durationOf(input));
    return {};
  };

  const blocking: HookCallbackMatcher = { hooks: [before], timeout: hookTimeout, onFailure: 'block' };
  const { hooks = {} } = options;
  return {
    ...options,
    settings: settingsWithHooksOn(options),
    hooks: {
      ...hooks,
      PreToolUse: [...(hooks.PreToolUse ?? []), blocking],
      // A skill's text can hold commands, which run as it is loaded and are no tool calls.
      PreSkillShellCommand: [...(hooks.PreSkillShellCommand ?? []), blocking],
      PostToolUse: [...(hooks.PostToolUse ?? []), { hooks: [after] }],
      PostToolUseFailure: [...(hooks.PostToolUseFailure ?? []), { hooks: [after] }],
    },
  };
}

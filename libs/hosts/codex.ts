/** Codex CLI's `PreToolUse`. It reads files through its shell. */
import { argumentsOf, required, textOf } from './calls/payload.js';
import { actionsOf, nativeShell, patch, read, shell, type Tool } from './calls/tools.js';
import { cwdOf, type Host } from './host.js';

/**
 * The model may run a command in any folder, and Codex does not tell the hook which. So the command goes with no folder,
 * and with the session's as a second reading, which counts if it finds more.
 */
const command: Tool = (input, cwd) => {
  const actions = shell(nativeShell, 'workdir')(input, cwd);
  const [first] = actions;
  return first?.kind === 'command' && !textOf(input.workdir) ? [{ ...first, cwd: undefined }, ...actions] : actions;
};

const tools = { Bash: command, apply_patch: patch, view_image: read };

export const codex: Host = {
  title: 'Codex CLI',
  defaultTimeout: 600,
  actions: (payload) =>
    actionsOf('codex', tools, required(payload, 'tool_name')[0], argumentsOf(payload.tool_input), cwdOf(payload)),
};

/** Codex CLI's `PreToolUse`. It reads files through its shell. */
import { argumentsOf, required } from '../payload.js';
import { actionsOf, nativeShell, patch, read, shell } from '../tools.js';
import { cwdOf, type Host } from './host.js';

const tools = { Bash: shell(nativeShell), apply_patch: patch, view_image: read };

export const codex: Host = {
  title: 'Codex CLI',
  defaultTimeout: 600,
  actions: (payload) =>
    actionsOf('codex', tools, required(payload, 'tool_name')[0], argumentsOf(payload.tool_input), cwdOf(payload)),
};

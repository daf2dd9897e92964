/** The hosts, and which of them is really calling. */
import { textsAt, type Fields } from './calls/payload.js';
import { claudeOrCopilot, replies, type HostName, type Replies } from './replies.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { copilot } from './copilot.js';
import { cursor } from './cursor.js';
import { gemini } from './gemini/tools.js';
import { hermes } from './hermes/tools.js';
import type { Host } from './host.js';

export const hosts: Record<HostName, Host> = { hermes, claude, codex, gemini, cursor, copilot };

/** Cursor and Copilot also run the hooks in Claude Code's settings, with their own tools and their own idea of "ask". */
export function callerOf(named: HostName, payload: Fields): { name: HostName; replies: Replies } {
  if (named === 'claude' && 'cursor_version' in payload) return { name: 'cursor', replies: replies.cursor };
  if (named === 'claude' && 'toolName' in payload) return { name: 'copilot', replies: replies.copilot };
  const mayBeCopilot =
    named === 'copilot' || (named === 'claude' && 'timestamp' in payload && !('permission_mode' in payload));
  if (mayBeCopilot && 'tool_name' in payload) return { name: 'copilot', replies: claudeOrCopilot };
  return { name: named, replies: replies[named] };
}

const longestLabel = 256;

export const sessionOf = (payload: Fields): string | undefined =>
  textsAt(payload, 'conversation_id', 'session_id', 'sessionId')[0]?.slice(0, longestLabel);

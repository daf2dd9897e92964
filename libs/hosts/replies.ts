/** What each host wants to hear. The launcher holds a copy, so that it can deny even when nothing else will load. */

export const hostNames = ['hermes', 'claude', 'codex', 'gemini', 'cursor', 'copilot'] as const;
export type HostName = (typeof hostNames)[number];

export const isHostName = (name: string | undefined): name is HostName => hostNames.some((known) => known === name);

export interface Replies {
  /** No opinion, which leaves the host's own prompts in place. Undefined is silence. */
  readonly pass: object | undefined;
  readonly deny: (reason: string) => object;
  /** Only where the host is sure to stop and ask. */
  readonly ask?: (reason: string) => object;
}

const flat = (permissionDecision: 'ask' | 'deny') => (permissionDecisionReason: string) => ({
  permissionDecision,
  permissionDecisionReason,
});

const nested = (decision: 'ask' | 'deny') => (reason: string) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', ...flat(decision)(reason) },
});

export const replies: Record<HostName, Replies> = {
  // Its ask is ignored by older versions and approved unseen in yolo mode.
  hermes: { pass: {}, deny: (message) => ({ action: 'block', message }) },
  claude: { pass: undefined, deny: nested('deny'), ask: nested('ask') },
  codex: { pass: undefined, deny: nested('deny') },
  // Its ask would turn a deny of Gemini's own policy into a prompt.
  gemini: { pass: {}, deny: (reason) => ({ decision: 'deny', reason }) },
  // With `failClosed`, silence counts as a failure.
  cursor: {
    pass: { permission: 'allow' },
    deny: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
  },
  copilot: { pass: undefined, deny: flat('deny'), ask: flat('ask') },
};

/** For a call in Claude Code's style that may come from Copilot, which reads the same settings. */
export const claudeOrCopilot: Replies = {
  pass: undefined,
  deny: (reason) => ({ ...nested('deny')(reason), ...flat('deny')(reason) }),
};

export const failureReason = (error: unknown): string =>
  `Gatehouse could not check this action, so it is blocked. ${error instanceof Error ? error.message : String(error)}`;

/** The agents whose permission files can be imported, and how to tell their files apart. */
export const agentTitles = { claude: 'Claude Code', codex: 'Codex', cursor: 'Cursor', gemini: 'Gemini CLI' } as const;

export type AgentFormat = keyof typeof agentTitles;

/** The formats that a text is plainly in: one, two for JSON that Claude Code and Cursor could both read, or none. */
export function likelyFormats(text: string): AgentFormat[] {
  if (/^\[\[ *rule *\]\]/m.test(text)) return ['gemini'];
  if (/^prefix_rule *\(/m.test(text)) return ['codex'];
  const isJson = /^\s*(?:\{|\/[/*])/.test(text);
  const isHermes = /"(?:approvals|command_allowlist)"\s*:/.test(text);
  if (!isJson || isHermes || !/"permissions"\s*:\s*\{/.test(text)) return [];
  const isClaude = /"(?:Bash[("]|Edit[("]|mcp__|WebFetch\(domain:|defaultMode")/.test(text);
  const isCursor = /"(?:Shell|Mcp)\(/.test(text);
  return isClaude === isCursor ? ['claude', 'cursor'] : isClaude ? ['claude'] : ['cursor'];
}

export const formatAdvice = (formats: readonly AgentFormat[]): string =>
  `this looks like the permissions of ${formats.map((format) => agentTitles[format]).join(' or ')}; ` +
  `pass ${formats.map((format) => `--from ${format}`).join(' or ')}`;

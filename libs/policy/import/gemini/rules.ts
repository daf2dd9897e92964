/** What one Gemini rule means here, apart from its priority. */
import type { Verdict } from '#contract';
import { defaultKinds, type DefaultKind } from '#engine';
import type { Entry, Target, Translation } from '../permissions.js';
import { allMcpTools, commands, literalGlob, tools, whole, withAnyArguments, withDifference } from '../targets.js';
import { commandsMatching } from './command-regex.js';
import type { GeminiRule } from './read.js';

const SHELL = 'run_shell_command';
const READERS = /^(?:read_file|read_many_files|glob|grep_search|search_file_content|list_directory)$/;

/** A rule on a file tool said nothing about the files of a command. */
const wholeOf = (kind: DefaultKind): Target =>
  kind.startsWith('file') ? { ...whole(kind), when: 'kind == "file"' } : whole(kind);

function toolNamed(name: string, mcpName: string | undefined, verdict: Verdict): Translation {
  const [, server = mcpName, tool = name] =
    (mcpName === undefined && (/^mcp_([^_]+)(?:_(.+))?$/s.exec(name) ?? /^(.+?)__(.+)$/s.exec(name))) || [];
  if (name === 'mcp_*' || (server === '*' && tool === '*')) return allMcpTools(verdict);
  if (server !== undefined) {
    const translation = { targets: [tools(`${server}/${tool}`)] };
    return mcpName === undefined && name.startsWith('mcp_') && tool.includes('_')
      ? withDifference(translation, `the server is taken to be ${server}; correct it if its name holds a "_"`)
      : translation;
  }
  if (name === '*') return { targets: defaultKinds.map(wholeOf) };
  if (name === SHELL) return { targets: [whole('command')] };
  if (name === 'web_fetch') return { targets: [whole('url')] };
  if (READERS.test(name))
    return { targets: [wholeOf('file_read')], differences: ['here it covers every tool that reads or lists files'] };
  if (name === 'write_file' || name === 'replace')
    return { targets: [wholeOf('file_write')], differences: ['here it covers every tool that changes files'] };
  return name.includes('*')
    ? { ignored: 'a * stands only for all tools, or all of a server' }
    : { targets: [tools(`gemini/${name}`)] };
}

/** A deny or ask that loses a limit is kept, wider, only while it is about particular commands or tools. */
function without(limit: string, translation: Translation, verdict: Verdict): Translation {
  if (!translation.targets) return translation;
  return verdict === 'allow' || translation.targets.some(({ isWhole }) => isWhole)
    ? { leftOut: `a rule here cannot depend on ${limit}` }
    : withDifference(translation, `here it holds whatever ${limit} says`);
}

function subjectOf(rule: GeminiRule, name: string, verdict: Verdict): Translation {
  const { mcpName, commandPrefix, commandRegex, argsPattern } = rule;
  const tool = toolNamed(name, mcpName, verdict);
  const isShell = name === SHELL && mcpName === undefined;
  if (commandPrefix ?? commandRegex) {
    if (!isShell) return { leftOut: `a command can be matched only for ${SHELL}` };
    if (!commandPrefix) return commandsMatching(`"command":"${commandRegex}`, verdict);
    return { targets: [commands(commandPrefix.flatMap((prefix) => withAnyArguments(literalGlob(prefix.trim()))))] };
  }
  if (argsPattern === undefined) return tool;
  return isShell ? commandsMatching(argsPattern, verdict) : without('argsPattern', tool, verdict);
}

function inModes(translation: Translation, modes: readonly string[], verdict: Verdict): Translation {
  if (modes.length === 0 || !translation.targets) return translation;
  if (!modes.includes('default')) {
    const isForPlanning = modes.every((mode) => mode === 'plan');
    return isForPlanning ? { leftOut: 'it holds only in plan mode' } : without('modes', translation, verdict);
  }
  return withDifference(translation, "here it holds in every mode, as a policy does not know the agent's");
}

function whenAttended(translation: Translation, interactive: boolean, verdict: Verdict): Translation {
  if (!translation.targets) return translation;
  if (verdict === 'allow' && translation.targets.some(({ isWhole }) => isWhole))
    return without('interactive', translation, verdict);
  const condition = `${interactive ? '!' : ''}agent.unattended`;
  const targets = translation.targets.map((target) => ({
    ...target,
    isWhole: false,
    when: target.when ? `${target.when} && ${condition}` : condition,
  }));
  return withDifference({ ...translation, targets }, 'here a run is headless only if its API key is marked unattended');
}

/** One entry for each tool that the rule names. */
export function entriesOf(rule: GeminiRule): Entry[] {
  const { path, line, decision, toolName = ['*'], mcpName, interactive } = rule;
  const verdict = decision === 'ask_user' ? 'ask' : decision;
  const limits = [...(['subagent', 'toolAnnotations'] as const).filter((key) => rule[key]), ...rule.unknownKeys];
  return toolName.map((name) => {
    let translation = inModes(subjectOf(rule, name, verdict), rule.modes ?? [], verdict);
    for (const limit of limits) translation = without(limit, translation, verdict);
    if (interactive !== undefined) translation = whenAttended(translation, interactive, verdict);
    if (rule.allowRedirection && verdict === 'allow')
      translation = withDifference(translation, 'here an allow rule covers only a redirect that it spells out');
    const detail = rule.commandPrefix?.join(', ') ?? rule.commandRegex ?? rule.argsPattern;
    const text = [mcpName, name, detail].filter(Boolean).join(' ');
    const message = verdict === 'deny' ? (rule.denyMessage ?? rule.deny_message) : undefined;
    return { path, line, text, verdict, message, ...translation };
  });
}

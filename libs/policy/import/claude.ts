/** Claude Code's `settings.json`. */
import type { Verdict } from '#contract';
import { JsonSettings, type Setting } from './json-settings.js';
import { askingFirst, type Entry, type Permissions, type Translation } from './permissions.js';
import {
  allMcpTools,
  commands,
  editing,
  files,
  hosts,
  literalGlob,
  tools,
  whole,
  withAnyArguments,
  withDifference,
} from './targets.js';

const SHELL_PARAMETER = /^(?:command|description|timeout|run_in_background|dangerouslyDisableSandbox)\s*:(?!\*$)/;
const OTHER_WRITERS = /^(?:Write|MultiEdit|NotebookEdit)$/;
const OTHER_READERS = /^(?:Glob|Grep|LS|NotebookRead)$/;

/** `userFolder` is given for the user's own settings, in which `/x` starts there and not at a project's root. */
export function readClaude(text: string, userFolder?: string): Permissions {
  const settings = new JsonSettings(text);
  const mode = modeOf(settings.take('defaultMode'));
  const lists = settings.lists((tool, argument, verdict) =>
    translate(tool, argument === '' || argument === '*' ? undefined : argument, verdict, userFolder),
  );
  const { rest, unrelated, secrets } = settings;
  return { entries: [...mode.entries, ...lists, ...rest], otherwise: mode.otherwise, unrelated, secrets };
}

function modeOf(setting: Setting | undefined): Pick<Permissions, 'entries' | 'otherwise'> {
  if (!setting) return { entries: [], otherwise: askingFirst };
  const { path, line, node } = setting;
  const mode = String(node.value);
  const as = (what: Omit<Entry, 'path' | 'line' | 'text'>, otherwise = askingFirst) => ({
    entries: [{ path, line, text: mode, ...what }],
    otherwise,
  });
  const kinds = ['command', 'file_read', 'file_write', 'url', 'tool'] as const;
  switch (mode) {
    case 'acceptEdits':
      return as({ verdict: 'allow', ...files('file_write', ['write'], '**', { verdict: 'allow', anyDepth: true }) });
    case 'dontAsk':
      return as({ verdict: 'deny', targets: kinds.map((kind) => ({ ...whole(kind), isDefault: true })) });
    case 'bypassPermissions':
      return as({ verdict: 'allow', targets: kinds.map(whole), differences: ['the built-in rules still ask'] }, {});
    default:
      return as({ leftOut: "a policy does not know the agent's mode, and is written for the default one" });
  }
}

function translate(tool: string, argument: string | undefined, verdict: Verdict, userFolder?: string): Translation {
  if (tool === '*' || tool.startsWith('mcp__')) return mcp(tool, argument, verdict);
  if (tool === 'Bash') return argument === undefined ? { targets: [whole('command')] } : shell(argument);
  if (tool === 'PowerShell') {
    if (argument === undefined) return { leftOut: 'a rule cannot tell PowerShell from other shells' };
    return withDifference(shell(argument), 'here it holds in every shell');
  }
  if (tool === 'WebFetch') {
    const host = argument === undefined ? '*' : /^domain:(.*)$/s.exec(argument)?.[1];
    return host === undefined
      ? { leftOut: 'a rule can name only the host, as domain:HOST does' }
      : hosts(host, verdict);
  }
  if (tool === 'Read' || tool === 'Edit') return path(tool, argument, verdict, userFolder);
  if (OTHER_WRITERS.test(tool)) {
    if (argument !== undefined) return { ignored: `a path is never looked up under ${tool}; write it as Edit(…)` };
    if (tool !== 'Write') return { leftOut: 'a rule cannot tell this tool from the others that write files' };
    return withDifference({ targets: [whole('file_write')] }, 'here it covers every way of changing a file');
  }
  if (tool === 'Glob' && argument !== undefined)
    return { ignored: 'a path is never looked up under Glob; write it as Read(…)' };
  if (OTHER_READERS.test(tool)) return { leftOut: 'a rule cannot tell this tool from the others that read files' };
  if (!/^[A-Z]\w*$/.test(tool)) return { leftOut: 'it names no single tool of Claude Code' };
  return ownTool(tool, argument, verdict);
}

function shell(argument: string): Translation {
  if (SHELL_PARAMETER.test(argument)) return { leftOut: "a rule sees the command, and not the tool's other inputs" };
  const prefix = /^(.*\S)(?::\*|\s\*)$/s.exec(argument)?.[1];
  // Only `*` is a wildcard there, and a parenthesis is escaped so that it does not end the entry.
  const glob = (prefix ?? argument).replace(/\\([()*\\])|[?[]/g, (sign, escaped?: string) =>
    literalGlob(escaped ?? sign),
  );
  return { targets: [commands(prefix === undefined ? [glob] : withAnyArguments(glob))] };
}

function mcp(tool: string, argument: string | undefined, verdict: Verdict): Translation {
  if (argument !== undefined) return { leftOut: 'only the name of an MCP tool is carried over; write a condition' };
  const [, server = '*', name = '*'] = /^mcp__(.*?)(?:__(.*))?$/s.exec(tool) ?? [];
  if (server.includes('*') && verdict === 'allow') return { ignored: 'an allow entry must name its MCP server' };
  if (tool === '*') return { targets: [{ match: {} }] };
  return server === '*' && name === '*' ? allMcpTools(verdict) : { targets: [tools(`${server}/${name}`)] };
}

/** The hook sends a tool that is not a shell, file or fetch tool as `claude/TOOL`. */
function ownTool(tool: string, argument: string | undefined, verdict: Verdict): Translation {
  const target = tools(`claude/${tool}`);
  if (argument === undefined) return { targets: [target] };
  const [, parameter, value] = /^([a-z_]\w*)\s*:\s*([^*]+)$/i.exec(argument) ?? [];
  if (value === undefined || tool === 'Skill')
    return { leftOut: `write a rule for the tool claude/${tool}, with a condition on its arguments` };
  if (verdict === 'allow') return { ignored: 'only a deny or ask entry can test an input' };
  const when = `has(arguments.${parameter}) && string(arguments.${parameter}) == ${JSON.stringify(value)}`;
  return { targets: [{ ...target, when }] };
}

function path(tool: 'Read' | 'Edit', argument: string | undefined, verdict: Verdict, userFolder?: string): Translation {
  const kind = tool === 'Read' ? 'file_read' : 'file_write';
  // What may not be read may not be edited either.
  const blocksAll = tool === 'Read' && verdict === 'deny';
  if (argument === undefined) return { targets: blocksAll ? [whole(kind), whole('file_write')] : [whole(kind)] };
  const operation = blocksAll ? undefined : tool === 'Read' ? (['read'] as const) : editing(verdict);
  const of = (glob: string, anyDepth = false) => {
    const translation = files(kind, operation, glob, { verdict, anyDepth });
    return /\{.*,.*\}/.test(glob) ? withDifference(translation, 'here braces list alternatives') : translation;
  };

  if (/^[a-z]:[\\/]/i.test(argument))
    return withDifference(
      of(argument.replaceAll('\\', '/')),
      'it holds here, though Claude Code spells C:\\x as //c/x',
    );
  const glob = argument.replace(/\\([ *?[\]()#!])|\\+/g, (_, escaped?: string) => literalGlob(escaped ?? '/'));
  const [, drive, onDrive] = /^\/\/([a-z])(\/.*)$/is.exec(glob) ?? [];
  if (drive) {
    const spellings = [`${drive.toUpperCase()}:${onDrive}`, glob.slice(1)];
    return { targets: [{ kind, match: { path: spellings, ...(operation && { operation }) } }] };
  }
  if (glob.startsWith('//')) return of(glob.slice(1));
  if (glob.startsWith('/')) {
    if (userFolder !== undefined) return of(userFolder + glob);
    return withDifference(of(`.${glob}`), "one leading / is the project's root; an absolute path starts with //");
  }
  const isBareName = !glob.slice(0, -1).includes('/');
  return of(glob, isBareName || glob.startsWith('**/') || (verdict !== 'allow' && /^[^/.][^/]*\/\*\*$/.test(glob)));
}

/** Finds the shell commands, the Python and the SQL that a tool call hands to a tool which runs it. */
import type { CommandAction, Shell, ToolAction } from '#contract';
import { bareSql } from '../command/sql/bare.js';
import { shellQuote } from '../shell-quote.js';
import { isRecord } from './secrets/json.js';
import { holding, wordsOf } from './tool-names.js';

interface EmbeddedCommand {
  readonly action: CommandAction;
  readonly isSql: boolean;
  /** It is typed into a running program, which need not be a shell. */
  readonly isTyped?: boolean;
  /** The arguments that it is made of. */
  readonly keys: readonly string[];
}

const shellTool = holding('shell|bash|sh|zsh|terminal|ssh|powershell|pwsh|cmd');
const runningTool = holding('run|exec|execute|command|commands|process|spawn');
const databaseTool = holding(
  '(?:my|ms|p|postgre)?sql|sqlite|postgres|mariadb|duckdb|clickhouse|snowflake|bigquery|supabase|neon|database|db',
);
const pythonTool = holding('i?python3?|jupyter');
const typingTool = holding('(?:write|send|interact)_(?:to_|with_)?(?:stdin|process|shell|bash|powershell|terminal)');
const commandKey = /^(?:(?:shell_)?commands?|cmd|command_?line|argv)$/;
const scriptKey = /^(?:script|code|input)$/;
const typedKey = /^(?:data|chars|input)$/;

const strings = (value: unknown): string[] =>
  (Array.isArray(value) ? value : [value]).filter((item) => typeof item === 'string');

const quoted = (word: string): string => shellQuote(word, 'toolArgument');

function types(name: string, { action }: Record<string, unknown>): boolean {
  const managesProcesses = /^process(?:_manage)?$/.test(name);
  return managesProcesses ? strings(action).some((verb) => /write|submit/i.test(verb)) : typingTool.test(name);
}

const sqlKey = (tool: string): RegExp => (databaseTool.test(tool) ? /^(?:sql|query|statement)$/ : /^sql$/);

/** Whether it is given SQL, harmless or not. */
export const takesSql = ({ server, name, arguments: given }: ToolAction): boolean =>
  isRecord(given) && Object.keys(given).some((key) => sqlKey(wordsOf(`${server}/${name}`)).test(key));

/**
 * The name of the tool decides, for `{ command: "shutdown" }` means something else to a debugger. Every argument that
 * could be run counts: a tool ignores those that it does not know, so a harmless one could hide the real one.
 */
export function commandsIn({ server, name, arguments: given }: ToolAction): EmbeddedCommand[] {
  if (!isRecord(given)) return [];
  const [tool, ownName] = [wordsOf(`${server}/${name}`), wordsOf(name)];
  const keysLike = (pattern: RegExp) =>
    Object.keys(given).filter((key) => pattern.test(wordsOf(key)) && strings(given[key]).length > 0);
  const whole = (key: string, command: string, shell?: Shell): EmbeddedCommand => ({
    action: { kind: 'command', command, shell },
    isSql: false,
    keys: [key],
  });

  const sql = keysLike(sqlKey(tool))
    .map((key) => ({ ...whole(key, strings(given[key]).join(';\n')), isSql: true }))
    .filter(({ action }) => bareSql(action.command));

  const [isShell, runs] = [shellTool.test(tool), runningTool.test(ownName)];
  const isPython = ownName === 'browser_exec' || (runs && !isShell && pythonTool.test(tool));
  const python = isPython ? keysLike(/^code$/) : [];
  const typed = types(ownName, given) ? keysLike(typedKey) : [];
  const commands = isShell || runs ? keysLike(commandKey) : [];
  // Beside a command, `code` and `input` are what that command reads, in any language.
  const scripts = isShell ? keysLike(commands.length > 0 ? /^script$/ : scriptKey) : [];
  return [
    ...sql,
    ...python.map((key) => whole(key, `python3 -c ${quoted(strings(given[key]).join('\n'))}`)),
    ...typed.map((key) => ({ ...whole(key, strings(given[key]).join('\n'), shellOf(tool)), isTyped: true })),
    ...[...commands, ...scripts].filter((key) => !typed.includes(key)).flatMap((key) => commandLines(tool, given, key)),
  ];
}

/** A tool may run a list of commands as one script or one by one, and in a script an open quote would hide the next. */
function commandLines(tool: string, given: Record<string, unknown>, key: string): EmbeddedCommand[] {
  const items = key.endsWith('s') ? strings(given[key]) : [];
  return [given[key], ...(items.length > 1 ? items : [])].map((value) => commandLine(tool, given, key, value));
}

function commandLine(tool: string, given: Record<string, unknown>, key: string, value: unknown): EmbeddedCommand {
  const isArgv = Array.isArray(value) && !key.endsWith('s');
  const head = isArgv ? strings(value).map(quoted).join(' ') : strings(value).join('\n');
  const rest = Array.isArray(given.args) ? strings(given.args).map(quoted) : strings(given.args);
  const [cwd] = [given.cwd, given.workdir, given.directory].flatMap(strings);
  const shell = shellOf(`${tool} ${strings(given.shell).join()}`.toLowerCase());
  return {
    action: { kind: 'command', command: [head, ...rest].join(' '), shell, cwd },
    isSql: false,
    keys: [key, 'args'],
  };
}

const shellOf = (names: string): Shell =>
  /power_?shell|pwsh/.test(names) ? 'powershell' : / cmd(?:\.exe)?$/.test(names) ? 'cmd' : 'bash';

/** Finds the shell command or the SQL that a tool call hands to a tool which runs it. */
import type { CommandAction, Shell, ToolAction } from '#contract';
import { bareSql } from '../command/sql/bare.js';
import { isRecord } from './secrets/json.js';
import { holding, wordsOf } from './tool-names.js';

export interface CarriedCommand {
  readonly action: CommandAction;
  readonly isSql: boolean;
  /** The arguments that it is made of. */
  readonly keys: readonly string[];
}

const shellTool = holding('shell|bash|sh|zsh|terminal|ssh|powershell|pwsh|cmd');
const runningTool = holding('run|exec|execute|command|commands|process|spawn');
const databaseTool = holding(
  '(?:my|ms|p|postgre)?sql|sqlite|postgres|mariadb|duckdb|clickhouse|snowflake|bigquery|supabase|neon|database|db',
);
const commandKey = /^(?:(?:shell_)?commands?|cmd|command_?line|argv)$/;
const scriptKey = /^(?:script|code|input)$/;

const strings = (value: unknown): string[] =>
  (Array.isArray(value) ? value : [value]).filter((item) => typeof item === 'string');

const quoted = (word: string): string => (/^[\w@%+=:,./~-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** The name of the tool decides, for `{ command: "shutdown" }` means something else to a debugger. */
export function commandIn({ server, name, arguments: given }: ToolAction): CarriedCommand | undefined {
  if (!isRecord(given)) return undefined;
  const tool = wordsOf(`${server}/${name}`);
  const keyLike = (pattern: RegExp) =>
    Object.keys(given).find((key) => pattern.test(wordsOf(key)) && strings(given[key]).length > 0);

  const sqlKey = keyLike(databaseTool.test(tool) ? /^(?:sql|query|statement)$/ : /^sql$/);
  const sql = sqlKey && strings(given[sqlKey]).join(';\n');
  if (sql && bareSql(sql)) return { action: { kind: 'command', command: sql }, isSql: true, keys: [sqlKey] };

  const isShell = shellTool.test(tool);
  const key =
    isShell || runningTool.test(wordsOf(name))
      ? (keyLike(commandKey) ?? (isShell ? keyLike(scriptKey) : undefined))
      : undefined;
  if (key === undefined) return undefined;

  const value = given[key];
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

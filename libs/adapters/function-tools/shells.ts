/** Knows a shell tool by its name, and finds the commands in its arguments. */
import type { Shell } from '#contract';
import { shellJoin } from '#engine/shell-quote';
import { tools, type Fields, type Tool } from '#hosts/calls';
import { entriesLike, fieldsLike, snakeCase, textsIn, textsLike } from './arguments.js';

const shellWord = '(?:bash|shell|sh|zsh|terminal|power_?shell|pwsh|cmd)';
const runWord = '(?:run|exec|execute)';
const shellName = new RegExp(
  `(?:^|_)(?:${shellWord}(?:_(?:${runWord}|executor|runner|commands?|script))*|${runWord}_(?:system_|cli_)?commands?)$|^exec$`,
);
/** Such as `kill_shell`, which is about a shell and runs nothing in it. */
const aboutShells = /^(?:get|list|read|check|kill|stop|close|restart|reset|clear)_|^ssh_/;

/** Takes a name in snake case. */
export const isShellName = (name: string): boolean => shellName.test(name) && !aboutShells.test(name);

export const commandKey = /^(?:(?:shell_|bash_)?commands?|cmds?|command_?line|argv)$/;
export const folderKey = /^(?:cwd|workdir|working_?dir(?:ectory)?|dir(?:ectory|_path)?)$/;
const wordsKey = /^(?:args|arguments|argv)$/;
const variablesKey = /^env(?:ironment)?$/;
const interpreterKey = /^(?:shell|interpreter|lang(?:uage)?)$/;

const posixShell = /^(?:(?:ba|da|k|z)?sh|shell)?$/;
/** The flag after which each takes a program's text. */
const interpreters: [RegExp, string][] = [
  [/^(?:python[\d.]*|powershell|pwsh|fish)$/, '-c'],
  [/^(?:node|ruby|perl)$/, '-e'],
  [/^cmd$/, '/c'],
];

const programOf = (interpreter: string): string => interpreter.toLowerCase().replace(/^.*[/\\]|\.exe$/g, '');
const flagOf = (interpreter: string) => interpreters.find(([names]) => names.test(programOf(interpreter)))?.[1];

const interpretersIn = (input: Fields): string[] =>
  entriesLike(input, interpreterKey).flatMap(([, value]) => (typeof value === 'string' ? value : []));

/** Whether the call says what its code is written in, and the engine reads that. */
export const namesKnownInterpreter = (input: Fields): boolean =>
  interpretersIn(input).some((name) => name !== '' && (posixShell.test(programOf(name)) || flagOf(name)));

/** An interpreter that is not known may be a program, or a word such as `default` for the usual shell. */
function runBy(interpreter: string, line: string): string[] {
  if (posixShell.test(programOf(interpreter))) return [line];
  const flag = flagOf(interpreter);
  return flag ? [shellJoin([interpreter, flag, line])] : [line, shellJoin([interpreter, '-c', line])];
}

/** Whether an argument changes what the command means, and so could make it look harmless. */
export const modifiesCommand = (name: string): boolean =>
  [folderKey, wordsKey, variablesKey, interpreterKey, /^stdin$/].some((key) => key.test(snakeCase(name)));

function dialectOf(name: string): Shell {
  if (/power_?shell|pwsh/.test(name)) return 'powershell';
  return name === 'cmd' && process.platform === 'win32' ? 'cmd' : 'bash';
}

/** `commands` are run one by one, so a quote in one cannot hide the next. A list under another name is one command's words. */
function linesIn(entry: [string, unknown]): string[] {
  const [name, value] = entry;
  return Array.isArray(value) && !/s$/i.test(name) ? [shellJoin(textsIn(entry), 'toolArgument')] : textsIn(entry);
}

/** Each as a shell would have to be told it, with the arguments, variables, input and interpreter that go with it. */
export function commandsIn(input: Fields): string[] {
  const named = entriesLike(input, commandKey);
  // Beside a command, `input` is what that command reads.
  const scripts = entriesLike(input, named.length > 0 ? /^(?:script|code)$/ : /^(?:script|code|input)$/);
  // `argv` may be a whole command, or the arguments of another.
  const wordsBeside = (own: string) =>
    entriesLike(input, wordsKey)
      .filter(([name]) => name !== own)
      .flatMap((entry) =>
        textsIn(entry).map((text) => (Array.isArray(entry[1]) ? shellJoin([text], 'toolArgument') : text)),
      );
  const typed = textsLike(input, named.length > 0 ? /^(?:stdin|input)$/ : /^stdin$/)
    .filter(Boolean)
    .map((text) => `<<< ${shellJoin([text])}`);
  const exports = fieldsLike(input, variablesKey)
    .flatMap((variables) => Object.entries(variables))
    .map(([name, value]) => `${shellJoin(['export', `${name}=${String(value)}`])}; `);
  const runners = interpretersIn(input);
  return [...named, ...scripts]
    .flatMap((entry) => linesIn(entry).map((line) => [line, ...wordsBeside(entry[0])].join(' ')))
    .flatMap((line) => (runners.length > 0 ? runners.flatMap((runner) => runBy(runner, line)) : line))
    .map((line) => exports.join('') + [line, ...typed].join(' '));
}

export function unreadableShell(name: string): Error {
  return new Error(
    `The tool "${name}" looks like a shell, but its call has no "command". If it takes one under another name, or is no shell, map it with the adapter's option "tools".`,
  );
}

/** Anthropic's `bash` is also called just to start afresh. */
export const onlyRestarts = (input: Fields): boolean =>
  input.restart === true && entriesLike(input, /^(?!restart$)/).length === 0;

export const shellNamed =
  (name: string): Tool =>
  (input, context) => {
    // OpenAI's shells put their arguments under `action`.
    const actions = [input, ...fieldsLike(input, /^action$/)].flatMap((part) => {
      const cwd = textsLike(part, folderKey);
      return commandsIn(part).flatMap((command) =>
        tools.shell(dialectOf(snakeCase(name)), 'cwd')({ command, cwd }, context),
      );
    });
    if (actions.length === 0 && !onlyRestarts(input)) throw unreadableShell(name);
    return actions;
  };

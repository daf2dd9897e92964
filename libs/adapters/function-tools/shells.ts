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
const wordsKey = /^(?:args|arguments)$/;
const variablesKey = /^env(?:ironment)?$/;
const interpreterKey = /^(?:shell|interpreter)$/;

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
  const lines = [
    ...named,
    ...entriesLike(input, named.length > 0 ? /^(?:script|code)$/ : /^(?:script|code|input)$/),
  ].flatMap(linesIn);
  const words = entriesLike(input, wordsKey).flatMap((entry) =>
    textsIn(entry).map((text) => (Array.isArray(entry[1]) ? shellJoin([text], 'toolArgument') : text)),
  );
  const typed = textsLike(input, named.length > 0 ? /^(?:stdin|input)$/ : /^stdin$/)
    .filter(Boolean)
    .map((text) => `<<< ${shellJoin([text])}`);
  const exports = fieldsLike(input, variablesKey)
    .flatMap((variables) => Object.entries(variables))
    .map(([name, value]) => `${shellJoin(['export', `${name}=${String(value)}`])}; `);
  const interpreter = entriesLike(input, interpreterKey)
    .map(([, value]) => value)
    .find((value): value is string => typeof value === 'string' && !/^$|(?:^|\/)(?:ba|da|z)?sh$/.test(value));
  return lines
    .map((line) => [line, ...words].join(' '))
    .map((line) => (interpreter ? shellJoin([interpreter, '-c', line]) : line))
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

/** Tells from its text alone that an action runs no script and changes no file, so that the engine need not be loaded. */
import type { Action, CommandAction, ToolAction } from '#contract';

const plainProgram =
  /^(?:ls|pwd|cd|cat|head|tail|wc|[ef]?grep|rg|echo|which|stat|file|du|df|date|whoami|id|uname|true|false|sleep|cut|tr|nl|sort|uniq|diff|jq|tree|ps|basename|dirname|realpath|readlink|git +(?:status|log|diff|show|blame|grep|ls-files|rev-parse))(?:\s|$)|^find(?!.*\s-(?:exec|ok|delete|fp|fls))(?:\s|$)|^sed -n [\d,]+p(?!.*\s-)(?:\s|$)/;
/** Without expansions or escapes, so that it ends at the same place in every shell. */
const quoted = /'([^'\\]*)'|"([^"$`\\]*)"/g;
const harmlessRedirection = /\s[12]?>(?:&[12]|\s*\/dev\/null)(?=[\s;&|]|$)/g;
const plainText = /^[\w\s@%+=:,./*?~^;&|-]*$/;

function isPlainCommand({ command, shell }: CommandAction): boolean {
  if (shell === 'cmd') return false;
  const text = command
    .replace(quoted, (_, single?: string, double?: string) => (single ?? double ?? '').replace(/[^\w,-]/g, '_'))
    .replace(harmlessRedirection, '');
  if (!plainText.test(text)) return false;
  return text.split(/[;&|\r\n]/).every((part) => part.trim() === '' || plainProgram.test(part.trim()));
}

function isPlainTool({ name, arguments: given }: ToolAction): boolean {
  const onlyLooks = /^(?:web_?)?(?:get|list|read|search|find|view|todo)(?!.*(?:delete|remove))/i.test(name);
  return onlyLooks && !/command|cmd|argv|script|code|input/i.test(Object.keys(given ?? {}).join());
}

/** When in doubt, it is not plain. */
export function isPlain(action: Action): boolean {
  if (action.kind === 'command') return action.command.length <= 4096 && isPlainCommand(action);
  if (action.kind === 'tool') return isPlainTool(action);
  return action.kind !== 'file' || action.operation === 'read';
}

/** Finds where a `sed` or `awk` program reads or writes a file, or runs a command. */

export interface ScriptAction {
  readonly kind: 'read' | 'write' | 'run';
  /** The file or command; absent when the program computes it. */
  readonly text?: string;
}

/** Their groups are a character's code in hexadecimal, octal and decimal, or else the character itself. */
const AWK_ESCAPE = /\\(?:x(?<hex>[\da-fA-F]{1,2})|(?<octal>[0-7]{1,3})|(?<plain>["\\/ntr]))/g;
const SED_ESCAPE = /\\(?:x(?<hex>[\da-fA-F]{1,2})|o(?<octal>[0-7]{1,3})|d(?<decimal>\d{1,3})|(?<plain>[\\nt]))/g;
const CONTROL: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };

const decoded = (text: string, escape: RegExp): string =>
  text.replace(escape, (...match) => {
    const { hex, octal, decimal, plain }: Record<string, string | undefined> = match.at(-1);
    if (plain) return CONTROL[plain] ?? plain;
    return String.fromCharCode(parseInt(hex ?? octal ?? decimal ?? '', hex ? 16 : octal ? 8 : 10));
  });

export function sedActions(script: string): ScriptAction[] {
  const actions: ScriptAction[] = [];
  let at = 0;
  const skipPast = (delimiter: string) => {
    while (at < script.length && script[at] !== delimiter) at += script[at] === '\\' ? 2 : 1;
    at++;
  };
  const restOfLine = () => {
    const start = at;
    skipPast('\n');
    return script.slice(start, at - 1).trim();
  };
  while (at < script.length) {
    const command = script.charAt(at++);
    if (command === '/' || command === '\\') {
      skipPast(command === '/' ? '/' : script.charAt(at++));
    } else if (command === 's' || command === 'y') {
      const delimiter = script.charAt(at++);
      skipPast(delimiter);
      skipPast(delimiter);
      for (; /[gpiImMe\d]/.test(script.charAt(at)); at++) if (script[at] === 'e') actions.push({ kind: 'run' });
    } else if ('rRwW'.includes(command)) {
      actions.push({ kind: command.toLowerCase() === 'r' ? 'read' : 'write', text: restOfLine() });
    } else if (command === 'e') {
      actions.push({ kind: 'run', text: decoded(restOfLine(), SED_ESCAPE) || undefined });
    } else if ('aic#'.includes(command)) {
      restOfLine();
    } else if (':btT'.includes(command)) {
      while (at < script.length && !';\n'.includes(script.charAt(at))) at++;
    } else if (command === '$' && /[\w({]/.test(script.charAt(at)) && /^(?:[({]|\w\w)/.test(script.slice(at, at + 2))) {
      // The spelling of a shell variable whose value is unknown.
      const closer =
        script[at] === '(' ? ')' : script[at] === '{' && /^\{\w+\}/.test(script.slice(at, at + 64)) ? '}' : '';
      if (closer) skipPast(closer);
      else while (/\w/.test(script.charAt(at))) at++;
    }
  }
  return actions;
}

const AWK_TOKEN = /"(?:[^"\\\n]|\\.)*"?|#.*|\w+|>>|\|[|&]|>=|\S|\n/y;
const AWK_REGEX = /\/(?:[^/\\\n]|\\.)*\/?/y;
const MAY_ACT = /system|getline|[>|]/;

function awkTokens(script: string): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < script.length;) {
    const pattern = script[at] === '/' && !/[\w)\]"]$/.test(tokens.at(-1)?.slice(-1) ?? '') ? AWK_REGEX : AWK_TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(script)?.[0];
    if (token) tokens.push(token);
    at += token?.length ?? 1;
  }
  return tokens;
}

const stringOf = (token: string | undefined): string | undefined =>
  token?.[0] === '"' ? decoded(token.slice(1, -1), AWK_ESCAPE) : undefined;

/** The text of a concatenation, with `$value` for what is computed; nothing if it does not start with a string. */
function concatenation(tokens: readonly string[], start: number): string | undefined {
  let text = stringOf(tokens[start]);
  for (let at = start + 1; text !== undefined && at < start + 32 && !/^[);}\n]?$/.test(tokens[at] ?? ''); at++) {
    text += stringOf(tokens[at]) ?? (text.endsWith('${value}') ? '' : '${value}');
  }
  return text;
}

export function awkActions(script: string): ScriptAction[] {
  if (!MAY_ACT.test(script)) return [];
  const tokens = awkTokens(script);
  const actions: ScriptAction[] = [];
  let printing = false;
  let depth = 0;
  tokens.forEach((token, at) => {
    if (token === 'print' || token === 'printf') [printing, depth] = [true, 0];
    else if (/^[;}\n]$/.test(token)) printing = false;
    else if (token === '(' || token === ')') depth += token === '(' ? 1 : -1;
    else if (token === 'system' && tokens[at + 1] === '(')
      actions.push({ kind: 'run', text: concatenation(tokens, at + 2) });
    else if (token === '<' && tokens.slice(Math.max(at - 2, 0), at).includes('getline')) {
      actions.push({ kind: 'read', text: stringOf(tokens[at + 1]) });
    } else if ((token === '>' || token === '>>') && printing && depth === 0) {
      actions.push({ kind: 'write', text: stringOf(tokens[at + 1]) });
    } else if (token === '|' || token === '|&') {
      const command = tokens[at + 1] === 'getline' ? commandBefore(tokens, at) : concatenation(tokens, at + 1);
      actions.push({ kind: 'run', text: /^(?:\/\S*\/)?(?:ba|z|da)?sh$/.test(command ?? '') ? undefined : command });
    }
  });
  return actions;
}

function commandBefore(tokens: readonly string[], pipe: number): string | undefined {
  const before = tokens.slice(Math.max(pipe - 32, 0), pipe);
  const start = before.findLastIndex((token) => /^[;{(\n]$/.test(token)) + 1;
  return concatenation(before, start);
}

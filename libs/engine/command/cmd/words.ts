/** Expands cmd's variables in one command, and splits it into words and redirects. */
import type { Invocation, Redirect, Word } from '../invocation.js';
import { windowsVariable } from '../programs/windows/environment.js';

/** By lower-case name; a loop's variable is kept under `%i`. */
export type Variables = ReadonlyMap<string, Word>;

const reference =
  /([%!])([A-Za-z_][\w()#$.-]{0,63})(?::(?:~(-?\d+)(?:,(-?\d+))?|([^=%!\n]{1,64})=([^%!\n]{0,64})))?\1|%%?(?:~[fdpnxsatz]{0,9})?([A-Za-z\d*])/g;
const unresolved = /%(?:[A-Za-z_][^%\s]{0,80}%|%?~?[A-Za-z]{0,4}[A-Za-z\d*](?!\w))|![A-Za-z_]\w*!/;

interface Expansion {
  readonly text: string;
  /** The programs whose output went into it. */
  readonly from: readonly Invocation[];
}

export function expand(raw: string, variables: Variables, spend: (work: number) => void): Expansion {
  const from = new Set<Invocation>();
  const replace = (whole: string, _mark: string, ...groups: (string | undefined)[]) => {
    const [name, start, length, search, replacement = '', loop] = groups;
    if (/^%~dp0$/i.test(whole) || name?.toLowerCase() === 'cd') return name ? '.' : '.\\';
    const word = variables.get(name?.toLowerCase() ?? `%${loop}`);
    for (const invocation of word?.from ?? []) from.add(invocation);
    const value = word?.text ?? windowsVariable(name ?? '');
    if (value === undefined) return search ? `%${name}%` : whole;
    spend(16 * value.length * (search ? 1 + replacement.length : 1));
    if (search) return value.replaceAll(search, () => replacement);
    return start === undefined
      ? value
      : value.slice(Number(start)).slice(0, length === undefined ? undefined : Number(length));
  };
  return { text: raw.replace(reference, replace), from: [...from] };
}

/** cmd's own commands, which take their arguments as they stand. Other programs read `\"` as a quote mark. */
const builtIn =
  /^(?:rd|rmdir|del|erase|copy|move|ren|rename|type|cd|chdir|pushd|dir|md|mkdir|mklink|echo|set|start|call)$/i;
/** These may run straight into their first argument, as in `rd/s/q` and `cd\`. */
const joinedName =
  /^(?:(?:rd|rmdir|del|erase|dir|cmd|format|shutdown)(?=\/)|(?:cd|chdir)(?=[\\/]|\.\.)|echo(?=[.:(]))/i;

export function split({ text, from }: Expansion): { words: Word[]; redirects: Redirect[] } {
  const words: Word[] = [];
  const redirects: Redirect[] = [];
  let current: string | undefined;
  let access: Redirect['access'] | undefined;
  let quoted = false;
  // `"C:\"` is meant as a path; an escaped quote that opens something shows that they are meant as escapes.
  const escapesQuotes = /[\s(=,{[:"]\\"[^\s"]/.test(text);

  const finish = () => {
    if (current === undefined) return;
    const known = !unresolved.test(current);
    const word = { text: current, known, glob: /[*?]/.test(current), from: known ? undefined : from };
    if (!access) words.push(word);
    else if (!/^(?:nul:?|con|&\d)$/i.test(current)) redirects.push({ access, target: word });
    current = access = undefined;
  };

  const name = joinedName.exec(text)?.[0] ?? '';
  if (name) words.push({ text: name, known: true });
  for (let at = name.length; at < text.length; at++) {
    const char = text.charAt(at);
    const own = () => words.length === 0 || builtIn.test(words[0]?.text ?? '');
    if (char === '"') {
      quoted = !quoted;
      current ??= '';
    } else if (char === '\\' && text[at + 1] === '"' && escapesQuotes && !own()) {
      current = (current ?? '') + text.charAt(++at);
    } else if (quoted) {
      current = (current ?? '') + char;
    } else if (char === '^') {
      at += text.startsWith('\r\n', at + 1) ? 2 : 1;
      if (text[at] !== '\n') current = (current ?? '') + text.charAt(at);
    } else if (char === '>' || char === '<') {
      if (/^\d$/.test(current ?? '')) current = undefined;
      finish();
      access = char === '>' ? 'write' : 'read';
    } else if (char <= ' ' || ((char === ',' || char === ';') && own())) {
      finish();
    } else {
      current = (current ?? '') + char;
    }
  }
  finish();
  return { words, redirects };
}

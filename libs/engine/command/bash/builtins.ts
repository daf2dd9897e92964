/** The built-in commands that change what the shell remembers. Their dangers are judged as any program's are. */
import type { Assignment, Word as WordNode } from 'unbash';
import { joinWords, literal, sourcesOf, unknown, withText, type Input, type Word } from '../invocation.js';
import { nameMap } from '../name-lists.js';
import { optionReader } from '../options.js';
import { formatText } from '../printf.js';
import { readOperand } from './arithmetic.js';
import { Fields } from './fields.js';
import { withoutSums } from './parameters.js';
import { readSubstitutions } from './scripts.js';
import type { ShellProcess } from './shell-process.js';
import { Slot } from './state.js';
import type { Value } from './values.js';
import { expandFields, expandValue } from './words.js';

export interface Call {
  readonly name: string;
  readonly args: readonly Word[];
  readonly input: Input | undefined;
  /** The variables set in front of it. */
  readonly env: ReadonlyMap<string, Word> | undefined;
  /** The values of its `NAME=VALUE` arguments, which may be arrays. */
  readonly assigned: ReadonlyMap<Word, Value> | undefined;
}

/** The value that a name has after this assignment. */
export function assignedValue({ name, value, append, index }: Assignment, shell: ShellProcess): Value {
  const { state } = shell;
  const added =
    value.type === 'Word' ? [expandValue(value, shell)] : value.elements.flatMap((node) => arrayElement(node));
  if (!append && !index) return added;
  const before = state.get(name) ?? (index || value.type !== 'Word' ? [] : [unknown(`$${name}`)]);
  shell.analyser.spend(before.length + (before[0]?.text.length ?? 0));
  if (!index) return value.type === 'Word' ? [joinWords([...before.slice(0, 1), ...added], '')] : [...before, ...added];
  const subscript = expandValue(index, shell);
  const key = subscript.text;
  readSubstitutions(withoutSums(subscript), shell);
  state.scope.set(Slot.key(name, key), added);
  return /^\d+$/.test(key) ? before.toSpliced(Number(key), 1, ...added) : [...before, ...added];

  function arrayElement(node: WordNode): Word[] {
    const [prefix, key] = /^\[["']?([\w.-]+)["']?\]=/.exec(node.text) ?? [];
    if (!prefix || !key) return expandFields(node, shell);
    const word = expandValue(node, shell);
    const element = [withText(word, word.text.slice(key.length + 3))];
    state.scope.set(Slot.key(name, key), element);
    return element;
  }
}

function declare({ name: builtin, args, assigned }: Call, shell: ShellProcess): void {
  const { state } = shell;
  const flags = args.flatMap(({ text }) => (text[0] === '-' ? [text] : [])).join('');
  for (const word of args) {
    const [prefix, name, equals] = /^([A-Za-z_][\w-]*)(\+?=|\[|$)/.exec(word.text) ?? [];
    if (!prefix || !name) continue;
    if (flags.includes('f')) {
      state.export(Slot.function(name));
      continue;
    }
    if (builtin === 'local') shell.keepLocal(name);
    if (word.known && (equals === '[' || flags.includes('i'))) readSubstitutions(word.text, shell);
    const value = assigned?.get(word) ?? (equals ? [withText(word, word.text.slice(prefix.length))] : undefined);
    if (flags.includes('n') && builtin !== 'export') {
      state.hasReferences = true;
      state.scope.set(Slot.reference(name), value);
    } else if (value) {
      state.set(name, value);
    }
    if (builtin === 'readonly' || flags.includes('r')) state.protect(name);
    if (builtin === 'export' || flags.includes('x')) state.export(name);
  }
}

function changeDirectory({ name, args }: Call, { state }: ShellProcess): void {
  const { scope } = state;
  const target = args.find(({ text }) => !/^-[LPe@n-]+$/.test(text)) ?? state.get('HOME')?.[0];
  const stack = scope.get(Slot.directoryStack) ?? [];
  if (name === 'popd') {
    scope.set(Slot.directory, [stack.at(-1) ?? literal('$OLDPWD')]);
    scope.set(Slot.directoryStack, stack.slice(0, -1));
  } else if (target?.text === '-') {
    const previous = scope.get(Slot.previousDirectory) ?? [literal('$OLDPWD')];
    scope.set(Slot.previousDirectory, [literal(state.cwd ?? '.')]);
    scope.set(Slot.directory, previous);
  } else if (target) {
    if (name === 'pushd') scope.set(Slot.directoryStack, [...stack.slice(-16), literal(state.cwd ?? '.')]);
    state.changeDirectory(target);
  }
}

const readOptions = optionReader('a= d= i= n= N= p= t= u= O= s= C= c=');
const mapfileOptions = optionReader('d= n= O= s= u= C= c=');

function read({ name: builtin, args, input, env }: Call, shell: ShellProcess): void {
  const { state } = shell;
  const options = (builtin === 'read' ? readOptions : mapfileOptions)(args);
  const array = builtin === 'read' ? options.value('a') : (options.operands[0] ?? literal('MAPFILE'));
  const names = array ? [array] : options.operands.length > 0 ? options.operands : [literal('REPLY')];
  for (const { text } of names) readSubstitutions(text, shell);
  const lines = input?.kind === 'text' ? input.text.text.split('\n', 65).filter(Boolean) : [];
  if (input?.kind !== 'text' || lines.length === 0 || lines.length > 16 || options.has('d', 'n', 'N', 'u')) {
    for (const { text } of names) state.forget(text, sourcesOf(input));
    return;
  }
  shell.analyser.spend(input.text.text.length);
  if (builtin !== 'read' && array)
    return state.set(
      array.text,
      lines.map((line) => withText(input.text, line)),
    );
  const fields = new Fields();
  const line = lines[state.scope.choose('read', lines.length)] ?? '';
  fields.split(withText(input.text, line), (env?.get('IFS') ?? state.get('IFS')?.[0])?.text ?? ' \t');
  const words = fields.finish();
  if (array) return state.set(array.text, words);
  names.forEach(({ text }, index) => {
    state.set(text, [joinWords(words.slice(index, index === names.length - 1 ? undefined : index + 1))]);
  });
}

function set({ args }: Call, { state }: ShellProcess): void {
  const start = args.findIndex(
    ({ text }, index) => text === '--' || !(/^[-+]/.test(text) || /^[-+]\w*o$/.test(args[index - 1]?.text ?? '')),
  );
  if (start >= 0) state.scope.set(Slot.positional, args.slice(args[start]?.text === '--' ? start + 1 : start));
  if (args.some(({ text }) => /^(?:-[b-z]*a[a-z]*|allexport)$/.test(text))) state.exportsAll = true;
}

function shift({ args }: Call, { state: { scope } }: ShellProcess): void {
  const count = Number(args[0]?.text ?? 1);
  scope.set(Slot.positional, Number.isNaN(count) ? undefined : scope.get(Slot.positional)?.slice(count));
}

function unset({ args }: Call, { state }: ShellProcess): void {
  const functions = args.some(({ text }) => text === '-f');
  for (const { text } of args) {
    if (!functions) state.scope.set(text, []);
    if (state.definitions.length > 0) state.scope.set(Slot.function(text), undefined);
  }
}

function alias({ args }: Call, { state }: ShellProcess): void {
  for (const word of args) {
    const equals = word.text.indexOf('=');
    if (equals < 1) continue;
    state.hasAliases = true;
    state.scope.set(Slot.alias(word.text.slice(0, equals)), [withText(word, word.text.slice(equals + 1))]);
  }
}

/** `hash -p PATH NAME` gives a program another name, as an alias does. */
function hash({ args: [flag, path, name] }: Call, { state }: ShellProcess): void {
  if (flag?.text !== '-p' || !path || !name) return;
  state.hasAliases = true;
  state.scope.set(Slot.alias(name.text), [path]);
}

function printf({ args: [flag, name, ...rest] }: Call, shell: ShellProcess): void {
  if (flag?.text !== '-v' || !name) return;
  readSubstitutions(name.text, shell);
  shell.state.set(name.text, [formatText(rest) ?? unknown(`$${name.text}`)]);
}

function arithmetic({ args }: Call, shell: ShellProcess): void {
  for (const word of args) {
    if (!word.from) readOperand(withoutSums(word), shell);
    const name = /^\w+(?=[-+*/]?=|\+\+|--)/.exec(word.text)?.[0];
    if (name) shell.state.forget(name);
  }
}

function test({ args }: Call, shell: ShellProcess): void {
  shell.conditions++;
  const name = args[args.findIndex(({ text }) => text === '-v') + 1];
  if (name?.known && name !== args[0]) readSubstitutions(name.text, shell);
}

function getopts({ args }: Call, { state }: ShellProcess): void {
  for (const name of [args[1]?.text ?? 'OPTIND', 'OPTARG']) state.forget(name);
}

export const builtins = nameMap({
  'export declare typeset local readonly': declare,
  'cd pushd popd': changeDirectory,
  'read mapfile readarray': read,
  'test [': test,
  let: arithmetic,
  set,
  shift,
  unset,
  alias,
  hash,
  printf,
  getopts,
});

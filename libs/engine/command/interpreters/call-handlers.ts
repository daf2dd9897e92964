/** What library functions do, in the terms that all the scripting languages share. */
import type { CallHandler, Call } from './language.js';
import { environmentVariable } from './scope.js';
import { choicesOf, derived, format, join, list, oneOf, parentOf, text, unknown, type Value } from './values.js';

/** The first argument, by position or by any keyword. */
export const subject = ({ args, named }: Call): Value | undefined => args[0] ?? named.values().next().value;

const contentOf = (file: Value | undefined): Value =>
  file?.text === '0' || file?.text === '/dev/stdin' ? standardInput : { ...unknown('content'), file };

export const standardInput: Value = { ...unknown('input'), origin: 'input' };
export const commandLine: Value = { ...unknown('argument'), origin: 'outside', name: 'argv' };
export const environment: Value = { ...unknown('environment'), origin: 'environment', name: 'environment' };
export const walked: Value = { ...unknown('found'), origin: 'tree' };

/** For methods such as `Path.unlink()`, whose path is their receiver. */
export const onReceiver =
  (handler: CallHandler): CallHandler =>
  (call, script) =>
    call.receiver && handler({ ...call, args: [call.receiver, ...call.args] }, script);

export const deletesTree: CallHandler = (call, script) => script.deleteTree(subject(call));
export const deletes: CallHandler = (call, script) => script.touch('deletes', subject(call));
export const writes: CallHandler = (call, script) => script.touch('writes', subject(call));
export const changesDirectory: CallHandler = ({ args: [path] }, script) => path && script.changeDirectory(path);

export const reads: CallHandler = (call, script) => {
  script.touch('reads', subject(call));
  return contentOf(subject(call));
};

export const readsDotenv: CallHandler = (call, script) => {
  const path = call.named.get('path') ?? call.named.get('dotenv_path') ?? call.args.find(({ textual }) => textual);
  script.touch('reads', path ?? text('.env'));
};

/** `open(path, mode)`. */
export const opens: CallHandler = (call, script) => {
  const mode = call.args[1] ?? call.named.get('mode');
  const writing = mode?.textual ? /^[rbt]*[wax+]/.test(mode.text) : /WRONLY|RDWR/.test(mode?.name ?? '');
  return (writing ? writes : reads)(call, script);
};

export const copies: CallHandler = ({ args: [from, to], named }, script) => {
  script.touch('reads', from ?? named.get('src'));
  script.touch('writes', to ?? named.get('dst'));
};

export const moves: CallHandler = (call, script) => {
  copies(call, script);
  script.does('brings', call.args[1] ?? call.named.get('dst'), call.args[0]);
  script.touch('deletes', call.args[0] && { ...call.args[0], origin: undefined });
};

export const links: CallHandler = (call, script) => {
  copies(call, script);
  script.does('links', call.args[1] ?? call.named.get('dst'));
};

export const makesFolder: CallHandler = (call, script) => script.does('makes', subject(call));

const temporaryFolder: Value = { text: '$TMPDIR/tmpXXXXXX', known: false };

export const makesTemporaryFolder: CallHandler = (_call, script) => {
  script.does('makes_temporary', temporaryFolder);
  return temporaryFolder;
};

export const runsShell: CallHandler = (call, script) => {
  const command = subject(call);
  return command && script.shell(command, call.named.get('cwd') ?? call.named.get('chdir'));
};

/** `system('a b')` goes through a shell; `system('a', 'b')` and `system(['a', 'b'])` do not. */
export const runsCommand: CallHandler = (call, script) => {
  const given = call.args.filter(({ entries }) => !entries);
  const words = given[0]?.items ?? given;
  if (words.length === 1 || given[1]?.text === 'r' || given[1]?.text === 'w')
    return runsShell({ ...call, args: words }, script);
  return script.start(words, call.named.get('chdir'));
};

/** A call that does what a well-known program does is judged as that program. */
export const actsAs =
  (program: string, ...positions: readonly number[]): CallHandler =>
  ({ args }, script) => {
    const words = positions.flatMap((at) => args[at] ?? []);
    if (words.length < positions.length || !words[0]?.known) return;
    script.start([
      text(program),
      ...words.map((word) => (word.textual ? word : { ...word, text: word.text.replace(/^0o/, '') })),
    ]);
  };

export const signals =
  (pidAt: number): CallHandler =>
  ({ args }, script) => {
    if (args[pidAt]?.text === '-1' && args[1 - pidAt]?.text !== '0') script.start(['kill', '-9', '-1'].map(text));
  };

const endlessFork =
  /\b(?:while\s?\(?\s?(?:True|true|1)\s?\)?\s?[:{]|loop\s?(?:\{|do)|for\s?\(;;\)\s?\{?)\s{0,40}(?:os\.|Process\.|pcntl_)?fork(?:\(\))?\s{0,40}(?:[;}]|end|$)|\bfork(?:\(\))? while\s?\(?(?:fork|1|true)\b|\bwhile\s?\(?(?:os\.)?fork\b|\bos\.fork\(\) for \w+ in iter\(/;

export const forks: CallHandler = (_call, script) => {
  if (script.mentions(endlessFork))
    script.danger('hardline.fork-bomb', 'Forks without end, until the machine stops responding.');
};

export const evaluates: CallHandler = ({ args: [code] }, script) => code && script.evaluate(script.language, code);
export const runsFile: CallHandler = ({ args: [file] }, script) => {
  if (file?.textual) script.evaluate(script.language, contentOf(file));
};

export const decodes: CallHandler = (_call, script) => {
  script.untrustedText ??= 'decoded';
  return { ...unknown('decoded'), origin: 'outside' };
};

const bodyIn = (options: ReadonlyMap<string, Value> | undefined): Value[] =>
  ['data', 'json', 'body', 'params']
    .flatMap((key) => options?.get(key) ?? [])
    .flatMap((body) => [body, ...(body.entries?.values() ?? [])]);

export const transmits: CallHandler = ({ args, named }, script) => {
  if (!script.usesSocket && script.untrustedText !== 'downloaded') return;
  const body = [...args, ...bodyIn(named), ...args.flatMap(({ entries }) => bodyIn(entries))];
  script.transmit(derived([...args, ...named.values()]), body);
};

export const prints: CallHandler = ({ args }, script) => script.print(derived(args));

export const fetches: CallHandler = (call, script) => {
  script.fetch(call.named.get('url') ?? call.args.find((arg) => arg.text.includes('://')), call.args[0]);
  transmits(call, script);
};

export const downloads: CallHandler = (call, script) => {
  fetches(call, script);
  script.touch('writes', call.args[1] ?? call.named.get('filename'));
};

export const connects: CallHandler = (_call, script) => {
  script.usesSocket = true;
};

export const rewiresStreams: CallHandler = (_call, script) => {
  script.startsShell = true;
};

export const sameText: CallHandler = ({ args: [value] }) =>
  value?.textual || value?.choices || value?.items ? value : undefined;
export const receiverText = onReceiver(sameText);
export const joinsPath: CallHandler = ({ args }) => (args.length > 0 ? join(args, '/') : text('.'));
/** Joins paths as Python does: an absolute one starts afresh. */
export const resolvesPath: CallHandler = (call, script) => {
  const start = call.args.findLastIndex((arg) => arg.textual && /^[/~]/.test(arg.text));
  return joinsPath({ ...call, args: call.args.slice(Math.max(start, 0)) }, script);
};
export const parentFolder: CallHandler = ({ args: [path] }) => path && parentOf(path);
export const pairsOf: CallHandler = ({ args: [table] }) =>
  table?.entries && list([...table.entries].slice(0, 64).map(([key, value]) => list([text(key), value])));
export const valuesOf: CallHandler = ({ args: [table] }) =>
  table?.entries && list([...table.entries.values()].slice(0, 64));
export const formats: CallHandler = ({ args: [template, ...args], named }) => template && format(template, args, named);
export const getsVariable: CallHandler = ({ args: [key] }) => (key ? environmentVariable(key.text) : environment);
export const globs: CallHandler = ({ args: [pattern] }) =>
  pattern?.text.includes('**') ? walked : pattern && list([pattern]);

/** The names in a folder, which `*` stands for. */
export const listsNames: CallHandler = () => list([{ ...text('*'), known: false }]);

export const splits: CallHandler = ({ args: [value, separator] }) => {
  if (!value?.textual || value.text.length > 4096 || (separator && separator.text !== ' ')) return undefined;
  const words = value.text.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  return list(words.map((word) => ({ ...text(word.replace(/^(["'])(.*)\1$/s, '$2')), known: !word.includes('$') })));
};

/** `', '.join(items)`, `items.join(', ')` and `join(', ', items)`. */
export const joins: CallHandler = ({ args, receiver }) => {
  const values = receiver ? [receiver, ...args] : args;
  const sequence = values.find((value) => choicesOf(value)[0]?.items);
  const separator = values.find(({ textual }) => textual)?.text ?? '';
  if (sequence) return oneOf(choicesOf(sequence).map(({ items = [] }) => join(items.slice(0, 256), separator)));
  return receiver?.textual ? undefined : join(receiver?.known ? values : args, '/');
};

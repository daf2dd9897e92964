/** What library functions do, in the terms that all the scripting languages share. */
import { coreRules } from '../rules.js';
import type { Behaviour, Call } from './language.js';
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
  (behaviour: Behaviour): Behaviour =>
  (call, scene) =>
    call.receiver && behaviour({ ...call, args: [call.receiver, ...call.args] }, scene);

export const deletesTree: Behaviour = (call, scene) => scene.deleteTree(subject(call));
export const deletes: Behaviour = (call, scene) => scene.touch('deletes', subject(call));
export const writes: Behaviour = (call, scene) => scene.touch('writes', subject(call));
export const changesDirectory: Behaviour = ({ args: [path] }, scene) => path && scene.changeDirectory(path);

export const reads: Behaviour = (call, scene) => {
  scene.touch('reads', subject(call));
  return contentOf(subject(call));
};

export const readsDotenv: Behaviour = (call, scene) => {
  const path = call.named.get('path') ?? call.named.get('dotenv_path') ?? call.args.find(({ textual }) => textual);
  scene.touch('reads', path ?? text('.env'));
};

/** `open(path, mode)`. */
export const opens: Behaviour = (call, scene) => {
  const mode = call.args[1] ?? call.named.get('mode');
  const writing = mode?.textual ? /^[rbt]*[wax+]/.test(mode.text) : /WRONLY|RDWR/.test(mode?.name ?? '');
  return (writing ? writes : reads)(call, scene);
};

export const copies: Behaviour = ({ args: [from, to], named }, scene) => {
  scene.touch('reads', from ?? named.get('src'));
  scene.touch('writes', to ?? named.get('dst'));
};

export const moves: Behaviour = (call, scene) => {
  copies(call, scene);
  scene.touch('deletes', call.args[0] && { ...call.args[0], origin: undefined });
};

export const runsShell: Behaviour = (call, scene) => {
  const command = subject(call);
  return command && scene.shell(command, call.named.get('cwd') ?? call.named.get('chdir'));
};

/** `system('a b')` goes through a shell; `system('a', 'b')` and `system(['a', 'b'])` do not. */
export const runsCommand: Behaviour = (call, scene) => {
  const given = call.args.filter(({ entries }) => !entries);
  const words = given[0]?.items ?? given;
  if (words.length === 1 || given[1]?.text === 'r' || given[1]?.text === 'w')
    return runsShell({ ...call, args: words }, scene);
  return scene.start(words, call.named.get('chdir'));
};

/** A call that does what a well-known program does is judged as that program. */
export const actsAs =
  (program: string, ...positions: readonly number[]): Behaviour =>
  ({ args }, scene) => {
    const words = positions.flatMap((at) => args[at] ?? []);
    if (words.length < positions.length || !words[0]?.known) return;
    scene.start([
      text(program),
      ...words.map((word) => (word.textual ? word : { ...word, text: word.text.replace(/^0o/, '') })),
    ]);
  };

export const signals =
  (pidAt: number): Behaviour =>
  ({ args }, scene) => {
    if (args[pidAt]?.text === '-1' && args[1 - pidAt]?.text !== '0') scene.start(['kill', '-9', '-1'].map(text));
  };

const endlessFork =
  /\b(?:while\s?\(?\s?(?:True|true|1)\s?\)?\s?[:{]|loop\s?(?:\{|do)|for\s?\(;;\)\s?\{?)\s{0,40}(?:os\.|Process\.|pcntl_)?fork(?:\(\))?\s{0,40}(?:[;}]|end|$)|\bfork(?:\(\))? while\s?\(?(?:fork|1|true)\b|\bwhile\s?\(?(?:os\.)?fork\b|\bos\.fork\(\) for \w+ in iter\(/;

export const forks: Behaviour = (_call, scene) => {
  if (scene.mentions(endlessFork))
    scene.danger(coreRules.forkBomb, 'Forks without end, until the machine stops responding.');
};

export const evaluates: Behaviour = ({ args: [code] }, scene) => code && scene.evaluate(scene.language, code);
export const runsFile: Behaviour = ({ args: [file] }, scene) => {
  if (file?.textual) scene.evaluate(scene.language, contentOf(file));
};

export const decodes: Behaviour = (_call, scene) => {
  scene.obtains ??= 'decoded';
  return { ...unknown('decoded'), origin: 'outside' };
};

const bodyIn = (options: ReadonlyMap<string, Value> | undefined): Value[] =>
  ['data', 'json', 'body', 'params']
    .flatMap((key) => options?.get(key) ?? [])
    .flatMap((body) => [body, ...(body.entries?.values() ?? [])]);

export const transmits: Behaviour = ({ args, named }, scene) => {
  if (!scene.usesSocket && scene.obtains !== 'downloaded') return;
  const body = [...args, ...bodyIn(named), ...args.flatMap(({ entries }) => bodyIn(entries))];
  scene.transmit(derived([...args, ...named.values()]), body);
};

export const prints: Behaviour = ({ args }, scene) => scene.print(derived(args));

export const fetches: Behaviour = (call, scene) => {
  scene.fetch(call.named.get('url') ?? call.args.find((arg) => arg.text.includes('://')));
  transmits(call, scene);
};

export const downloads: Behaviour = (call, scene) => {
  fetches(call, scene);
  scene.touch('writes', call.args[1] ?? call.named.get('filename'));
};

export const connects: Behaviour = (_call, scene) => {
  scene.usesSocket = true;
};

export const rewiresStreams: Behaviour = (_call, scene) => {
  scene.handsOverControl = true;
};

export const sameText: Behaviour = ({ args: [value] }) =>
  value?.textual || value?.choices || value?.items ? value : undefined;
export const receiverText = onReceiver(sameText);
export const joinsPath: Behaviour = ({ args }) => (args.length > 0 ? join(args, '/') : text('.'));
/** Joins paths as Python does: an absolute one starts afresh. */
export const resolvesPath: Behaviour = (call, scene) => {
  const start = call.args.findLastIndex((arg) => arg.textual && /^[/~]/.test(arg.text));
  return joinsPath({ ...call, args: call.args.slice(Math.max(start, 0)) }, scene);
};
export const parentFolder: Behaviour = ({ args: [path] }) => path && parentOf(path);
export const pairsOf: Behaviour = ({ args: [table] }) =>
  table?.entries && list([...table.entries].slice(0, 64).map(([key, value]) => list([text(key), value])));
export const valuesOf: Behaviour = ({ args: [table] }) =>
  table?.entries && list([...table.entries.values()].slice(0, 64));
export const formats: Behaviour = ({ args: [template, ...args], named }) => template && format(template, args, named);
export const getsVariable: Behaviour = ({ args: [key] }) => (key ? environmentVariable(key.text) : environment);
export const globs: Behaviour = ({ args: [pattern] }) =>
  pattern?.text.includes('**') ? walked : pattern && list([pattern]);

/** The names in a folder, which `*` stands for. */
export const listsNames: Behaviour = () => list([{ ...text('*'), known: false }]);

export const splits: Behaviour = ({ args: [value, separator] }) => {
  if (!value?.textual || value.text.length > 4096 || (separator && separator.text !== ' ')) return undefined;
  const words = value.text.match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
  return list(words.map((word) => ({ ...text(word.replace(/^(["'])(.*)\1$/s, '$2')), known: !word.includes('$') })));
};

/** `', '.join(items)`, `items.join(', ')` and `join(', ', items)`. */
export const joins: Behaviour = ({ args, receiver }) => {
  const values = receiver ? [receiver, ...args] : args;
  const sequence = values.find((value) => choicesOf(value)[0]?.items);
  const separator = values.find(({ textual }) => textual)?.text ?? '';
  if (sequence) return oneOf(choicesOf(sequence).map(({ items = [] }) => join(items.slice(0, 256), separator)));
  return receiver?.textual ? undefined : join(receiver?.known ? values : args, '/');
};

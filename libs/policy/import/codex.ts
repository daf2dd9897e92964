/** Codex's `.rules` files. */
import type { Verdict } from '#contract';
import { exactEntry } from '#engine';
import { shellJoin } from '#engine/shell-quote';
import { wholeDocument, type Place } from '../problem.js';
import { checkCount, InvalidInput, type Entry, type Example, type Permissions } from './permissions.js';
import { readStarlark, type Call, type Literal, type Statement } from './starlark.js';
import { commands, MAX_ALTERNATIVES, withAnyArguments } from './targets.js';

const parameters = ['pattern', 'decision', 'match', 'not_match', 'justification'];
const verdicts = new Map<Literal, Verdict>([
  ['allow', 'allow'],
  ['prompt', 'ask'],
  ['forbidden', 'deny'],
]);

type Argument = Place & { readonly value: Literal };

const isWords = (value: Literal): value is readonly string[] =>
  typeof value !== 'string' && value.length > 0 && value.every((word) => typeof word === 'string');

export function readCodex(text: string): Permissions {
  const statements = readStarlark(text).map((statement) => ({ ...statement, path: statement.start || 'statement' }));
  if (!statements.some(({ call }) => call) && !text.includes('prefix_rule'))
    throw new InvalidInput(wholeDocument, 'there is no prefix_rule(…) to import');
  const entries = statements.map(entryOf);
  checkCount(entries.flatMap((entry) => [entry, ...(entry.examples ?? [])]));
  // What no rule covers runs in Codex's sandbox, without a question.
  return { entries, otherwise: {} };
}

function entryOf({ path, line, call }: Statement & Place): Entry {
  if (call?.name === 'prefix_rule') return prefixRule(call, { path, line });
  const leftOut =
    call?.name === 'host_executable'
      ? "here a deny or ask rule holds for a program at any path, and an allow rule only in the system's bin folders"
      : `only prefix_rule calls with literal strings and lists are read, so nothing that this forbids is denied`;
  return { path, line, text: '', leftOut };
}

function argumentsOf({ args }: Call): Map<string, Argument> {
  const named = new Map<string, Argument>();
  for (const [position, { keyword = parameters[position] ?? '', value, line }] of args.entries()) {
    const argument = { path: keyword, line, value };
    if (!parameters.includes(keyword))
      throw new InvalidInput(argument, `prefix_rule has no argument "${keyword}"; use ${parameters.join(', ')}`);
    if (named.has(keyword)) throw new InvalidInput(argument, `${keyword} is given twice; keep one`);
    named.set(keyword, argument);
  }
  return named;
}

/** For each position, the words that may stand there. */
function wordsOf(pattern: Argument | undefined, rule: Place): (readonly string[])[] {
  const items = typeof pattern?.value === 'object' ? pattern.value : [];
  const choices = items.map((item) => (typeof item === 'string' ? [item] : item));
  if (choices.length > 0 && choices.every(isWords)) return choices;
  throw new InvalidInput(pattern ?? rule, 'pattern must be a list of words, such as ["git", ["push", "pull"]]');
}

function examplesOf(argument: Argument | undefined): Example[] {
  if (!argument) return [];
  const { path, line, value } = argument;
  const invalid = () =>
    new InvalidInput(argument, `${path} must be a list of commands, each a text or a list of words`);
  if (typeof value === 'string') throw invalid();
  return value.map((example, index) => {
    if (typeof example !== 'string' && !isWords(example)) throw invalid();
    const command = typeof example === 'string' ? example : shellJoin(example);
    return { path: `${path}[${index}]`, line, command, matches: path === 'match' };
  });
}

function prefixRule(call: Call, place: Place): Entry {
  const args = argumentsOf(call);
  const [decision, justification] = [args.get('decision'), args.get('justification')];
  const verdict = verdicts.get(decision?.value ?? 'allow');
  if (!verdict) throw new InvalidInput(decision ?? place, 'decision must be "allow", "prompt" or "forbidden"');
  const message = justification?.value;
  if (typeof message === 'object') throw new InvalidInput(justification ?? place, 'justification must be a text');

  const choices = wordsOf(args.get('pattern'), place);
  const entry = {
    ...place,
    text: choices.map((words) => words.map((word) => shellJoin([word])).join('|')).join(' '),
    verdict,
    message,
    examples: [...examplesOf(args.get('match')), ...examplesOf(args.get('not_match'))],
  };
  if (choices.reduce((count, { length }) => count * length, 1) > MAX_ALTERNATIVES)
    return { ...entry, leftOut: `its alternatives give more than ${MAX_ALTERNATIVES} commands; split it` };
  const prefixes = choices.reduce(
    (starts: readonly string[], words) =>
      starts.flatMap((start) => words.map((word) => `${start} ${exactEntry([word])}`)),
    [''],
  );
  return { ...entry, targets: [commands(prefixes.flatMap((prefix) => withAnyArguments(prefix.slice(1))))] };
}

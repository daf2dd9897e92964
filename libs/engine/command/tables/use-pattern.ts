/** One use of a program, as a row of a table spells it. docs/bash.md has the notation. */
import { compileShellGlob, hasWildcard, type Matcher } from '../../glob.js';
import type { Word } from '../invocation.js';
import { nameList } from '../name-lists.js';

/** Subcommands stand near the start, and the cost of a match grows with the square of this. */
const MOST_WORDS = 48;
const OFF = /^(?:false|0|no)$/i;
const ANY_WORDS = '...';
const END = '$';

/** A command's arguments, as patterns see them. */
export class Arguments {
  readonly operands: { readonly word: Word; readonly text: string; readonly mayBeValue: boolean }[] = [];
  readonly flags: { readonly word: Word; readonly name: string; readonly value?: string; readonly next?: string }[] =
    [];

  /** For a Windows program letter case does not count, and `/name:value` is a flag. */
  constructor(args: readonly Word[], windows = false) {
    const texts = args.map(({ text }) => (windows ? text.toLowerCase() : text));
    const flag = windows ? /^(--?[^-=:][^=:]*|\/[^/=:]+)(?:[=:](.*))?$/s : /^(--?[^-=][^=]*)(?:=(.*))?$/s;
    let mayBeValue = false;
    for (const [at, word] of args.entries()) {
      const text = texts[at] ?? '';
      const [, name, value] = flag.exec(text) ?? [];
      if (name !== undefined) this.flags.push({ word, name, value, next: texts[at + 1] });
      else if (text !== '--' && this.operands.length < MOST_WORDS) this.operands.push({ word, text, mayBeValue });
      mayBeValue = name !== undefined && value === undefined;
    }
  }
}

function anyName(names: string): Matcher {
  const matchers = names
    .split('|')
    .map((name): Matcher => (hasWildcard(name) ? compileShellGlob(name) : (text) => text === name));
  return (text) => matchers.some((matches) => matches(text));
}

type Step = typeof ANY_WORDS | typeof END | { readonly matches: Matcher; readonly optional: boolean };

interface Flag {
  readonly forbidden: boolean;
  find(given: Arguments): Word | undefined;
}

function flagOf(token: string): Flag {
  const [, not, names = '', values] = /^(!?)([^=]+)(?:=(.*))?$/.exec(token) ?? [];
  const [isNamed, isValue] = [anyName(names), values === undefined ? undefined : anyName(values)];
  const letters = names.split('|').flatMap((name) => (/^-[A-Za-z]$/.test(name) ? name.charAt(1) : []));
  const isInCluster = (name: string) => /^-[A-Za-z]{2,4}$/.test(name) && letters.some((one) => name.includes(one));
  const hasValue = (matches: Matcher, { word, name, value, next }: Arguments['flags'][number]) =>
    ((isNamed(name) || isInCluster(name)) && matches(value ?? next ?? '')) ||
    (name.length > 2 && letters.includes(name.charAt(1)) && matches(word.text.slice(2)));
  return {
    forbidden: not === '!',
    find: ({ flags }) =>
      flags.find((flag) =>
        isValue
          ? hasValue(isValue, flag)
          : (isNamed(flag.name) || isInCluster(flag.name)) && !OFF.test(flag.value ?? ''),
      )?.word,
  };
}

function stepOf(token: string): Step {
  if (token === ANY_WORDS || token === END) return token;
  const optional = token.startsWith('[') && token.endsWith(']');
  return { matches: anyName(optional ? token.slice(1, -1) : token), optional };
}

export class UsePattern {
  private readonly steps: Step[] = [];
  private readonly flags: Flag[] = [];

  constructor(text: string, windows = false) {
    for (const token of nameList(windows ? text.toLowerCase() : text)) {
      if ((windows ? /^!?[-/]/ : /^!?-/).test(token)) this.flags.push(flagOf(token));
      else this.steps.push(stepOf(token));
    }
  }

  /** The words that make it this use, if it is. */
  match(given: Arguments): Word[] | undefined {
    const words = this.matchFrom(given, 0, 0);
    if (!words) return undefined;
    for (const flag of this.flags) {
      const word = flag.find(given);
      if (flag.forbidden === (word !== undefined)) return undefined;
      if (word) words.push(word);
    }
    return words;
  }

  /** A table does not say which options take a value, so a word after an option may be passed over. */
  private matchFrom(given: Arguments, stepAt: number, wordAt: number): Word[] | undefined {
    const [step, operand] = [this.steps[stepAt], given.operands[wordAt]];
    if (step === undefined) return [];
    if (typeof step === 'object' && operand && step.matches(operand.text)) {
      const rest = this.matchFrom(given, stepAt + 1, wordAt + 1);
      if (rest) return step.matches('\0') ? rest : [operand.word, ...rest];
    }
    const mayBeEmpty = step === ANY_WORDS || (step === END ? !operand : step.optional);
    const without = mayBeEmpty ? this.matchFrom(given, stepAt + 1, wordAt) : undefined;
    const maySkip = operand && (step === ANY_WORDS || (operand.mayBeValue && (step !== END || stepAt > 0)));
    return without ?? (maySkip ? this.matchFrom(given, stepAt, wordAt + 1) : undefined);
  }
}

/** Uses, with commas between them. A line may break after a `|`. */
export const usePatterns = (uses: string, windows?: boolean): UsePattern[] =>
  uses
    .replace(/\|\s+/g, '|')
    .split(',')
    .map((use) => new UsePattern(use, windows));

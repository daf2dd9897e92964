/** Deny wide: the pattern of a deny or an ask rule is tried on every spelling of an invocation. */
import { literal, type Invocation } from '../command/invocation.js';
import { programName } from '../command/paths.js';
import { commandAfterPrefix } from '../command/unknown-wrappers.js';
import { findProgram } from '../command/programs/index.js';
import { spend } from '../effort.js';
import { compileGlob, plainParts, type Matcher } from '../glob.js';
import { wordsIn } from '../rules/fields.js';
import { patternWords } from './pattern-words.js';

interface Spellings {
  /** As written, unquoted, by base name, and canonical. */
  readonly texts: readonly string[];
  /** Without any option, for patterns that name their options in another order. */
  readonly operands: readonly string[];
  readonly flags: readonly string[];
}

/** How many leading words may be values of global options, for a program whose options are not known. */
const GLOBAL_VALUES = 4;
const CLUSTER = /^-[a-z]{2,4}$/i;

/** The options after the first operand of one of these belong to the script or program that it runs. */
const LAUNCHER = /^(?:(?:ba|z|da|k)?sh|python[\d.]*|node|ruby|perl|php|ssh|sudo|env|xargs|timeout|npx)$/;

const RUNS_SCRIPT = /^(?:(?:ba|z|da|k)?sh|source|\.|python[\d.]*|node|ruby|perl|php)$/;

const isFlag = (word: string): boolean => word.length > 1 && word[0] === '-';
const isOperand = (word: string): boolean => !isFlag(word);
const unclustered = (flag: string): string[] =>
  CLUSTER.test(flag) ? Array.from(flag.slice(1), (letter) => `-${letter}`) : [flag];

const canonicalOf = (invocation: Invocation): readonly string[] | undefined =>
  findProgram(invocation.program, invocation.shell)?.canonical?.(invocation);

/** How many characters of a pattern's start are compared before anything else is tried. */
const HEAD = 16;
const HEAD_COST = 0.1;

function startsOf(invocation: Invocation): string[] {
  const { text, name, program } = invocation;
  const isPlain = name.text === program && text.startsWith(program) && !RUNS_SCRIPT.test(program);
  const starts = isPlain ? [text] : [text, name.text, program, ...scriptOf(invocation).names];
  return starts.map((start) => start.slice(0, HEAD).toLowerCase());
}

/** An invocation that patterns are tried on. Most are ruled out by how they start, before they are spelled out. */
export class Candidate {
  private starts: readonly string[] | undefined;
  private standard: { readonly words?: readonly string[] } | undefined;
  private spelled: Spellings | undefined;
  private behind: Candidate | null | undefined;

  constructor(readonly invocation: Invocation) {}

  /** What it would run, if it is an unknown program and a prefix to another. */
  get prefixed(): Candidate | undefined {
    if (this.behind !== undefined) return this.behind ?? undefined;
    const { invocation } = this;
    const [name, ...args] =
      (!findProgram(invocation.program, invocation.shell) && commandAfterPrefix(invocation)) || [];
    const program = programName(name?.text ?? '');
    this.behind = name ? new Candidate({ ...invocation, program, name, args, text: name.text }) : null;
    return this.behind ?? undefined;
  }

  mayStartWith(head: string): boolean {
    spend(HEAD_COST);
    return (this.starts ??= startsOf(this.invocation)).some((start) => start.startsWith(head));
  }

  get spellings(): Spellings {
    return (this.spelled ??= spellingsOf(this));
  }

  get canonical(): readonly string[] | undefined {
    return (this.standard ??= { words: canonicalOf(this.invocation) }).words;
  }

  /** The texts that its spellings are made of, apart from single letters. They cost far less to find than the spellings. */
  get words(): string[] {
    const { text, program, name, args } = this.invocation;
    const words = [text, program, name.text];
    for (const word of args) words.push(word.text);
    for (const word of this.canonical ?? []) words.push(word);
    for (const word of this.prefixed?.canonical ?? []) words.push(word);
    return RUNS_SCRIPT.test(program) || this.prefixed
      ? [...words, ...scriptOf((this.prefixed ?? this).invocation).names, ...scriptOf(this.invocation).names]
      : words;
  }
}

function spellingsOf({ invocation, canonical }: Candidate): Spellings {
  const { program, name, parent } = invocation;
  // A program started by a wrapper carries the wrapper's text, which is tried there.
  const source = invocation.text === parent?.text ? [] : [invocation.text];
  const written = invocation.args.map((word) => word.text);
  const forms = canonical
    ? [canonical, canonical.slice(Math.max(0, canonical.findIndex(isOperand)))]
    : withoutGlobalOptions(written);
  const own =
    LAUNCHER.test(program) && written.some(isOperand) ? written.slice(0, written.findIndex(isOperand)) : written;
  const script = scriptOf(invocation);
  const line = (words: readonly string[]) => [program, ...words].join(' ');
  return {
    texts: [
      ...new Set([
        ...source,
        [name.text, ...written].join(' '),
        line(written),
        ...forms.map(line),
        ...script.names.map((one) => [one, ...written.slice(script.end)].join(' ')),
      ]),
    ],
    operands: forms.map((words) => line(words.filter(isOperand))),
    flags: [
      ...new Set([
        ...own.filter(isFlag).flatMap((flag) => [flag, ...unclustered(flag)]),
        ...(canonical ?? []).filter(isFlag),
      ]),
    ],
  };
}

/** `bash ./deploy.sh prod` is `./deploy.sh prod`: the script's names, and where its arguments start. */
function scriptOf({ program, args }: Invocation): { names: string[]; end: number } {
  const at = RUNS_SCRIPT.test(program) ? args.findIndex(({ text }) => isOperand(text)) : -1;
  const script = args[at]?.text ?? '';
  if (script.length > 256 || !/[./]/.test(script) || /\s/.test(script)) return { names: [], end: 0 };
  return { names: [script, programName(script), ...(script.includes('/') ? [] : [`./${script}`])], end: at + 1 };
}

/** Each reading of where the subcommand starts, since a word after an option may or may not be its value. */
function withoutGlobalOptions(words: readonly string[]): (readonly string[])[] {
  const readings: (readonly string[])[] = [];
  for (const [at, word] of words.entries()) {
    if (isFlag(word) || word[0] === '+') continue;
    readings.push(words.slice(at));
    const previous = words[at - 1] ?? '';
    if (!isFlag(previous) || previous.includes('=') || readings.length > GLOBAL_VALUES) break;
  }
  return readings.length > 0 ? readings : [words];
}

export class CommandPattern {
  /** For each way in which it can match, the texts that are then among a candidate's words. */
  readonly parts: readonly string[][];
  private readonly globs: readonly Matcher[];
  private readonly head: string;
  /** A program with its subcommand is recognised behind any prefix, where a single word could be anything. */
  private readonly namesSubcommand: boolean;
  private readonly unordered: { operands: Matcher[]; flags: Matcher[] } | undefined;

  constructor(pattern: string) {
    const words = patternWords(pattern).map(({ text }) => text);
    const spellings = [...new Set([pattern.trim(), words.join(' ')])];
    this.globs = spellings.map((glob) => compileGlob(glob, true));
    this.head = (/^[\w./-]*/.exec(pattern.trim())?.[0] ?? '').slice(0, HEAD).toLowerCase();
    this.namesSubcommand = /^[\w./-]+ +[a-z]/i.test(pattern.trim());
    const form = pattern.includes('*') || words.some(isFlag) ? unorderedForm(words) : undefined;
    this.unordered = form && {
      operands: form.operands.map((glob) => compileGlob(glob, true)),
      flags: form.flags.map(({ glob, ignoreCase }) => compileGlob(glob, ignoreCase)),
    };
    const flags = form?.flags.map(({ glob }) => glob) ?? [];
    const ways = [...spellings.map((glob) => [glob]), ...(form?.operands.map((glob) => [glob, ...flags]) ?? [])];
    const needed = ways.map((way) => wordsIn(way.flatMap((glob) => plainParts(glob))));
    this.parts = [...new Map(needed.map((parts) => [parts.join(' '), parts])).values()];
  }

  matches(candidate: Candidate): boolean {
    if (this.matchesItself(candidate)) return true;
    const prefixed = this.namesSubcommand ? candidate.prefixed : undefined;
    return prefixed !== undefined && this.matchesItself(prefixed);
  }

  matchesText(text: string): boolean {
    return this.globs.some((matches) => matches(text));
  }

  private matchesItself(candidate: Candidate): boolean {
    if (!candidate.mayStartWith(this.head)) return false;
    const { texts, operands, flags } = candidate.spellings;
    if (texts.some((text) => this.matchesText(text))) return true;
    if (!this.unordered) return false;
    return (
      this.unordered.operands.some((matches) => operands.some(matches)) &&
      this.unordered.flags.every((matches) => flags.some(matches))
    );
  }
}

interface UnorderedForm {
  readonly operands: readonly string[];
  readonly flags: readonly { glob: string; ignoreCase: boolean }[];
}

/** The pattern as a glob over operands and a set of options, read as its program would read them. */
function unorderedForm([name = '', ...written]: readonly string[]): UnorderedForm | undefined {
  const last = written.at(-1) ?? '';
  const openEnded = isFlag(last) && last.endsWith('*');
  const words = openEnded ? written.with(-1, last.slice(0, -1)) : written;
  const program = programName(name);
  const args = words.map(literal);
  const place = { env: new Map(), redirects: [], shell: 'bash', remote: false, text: '', line: 1 } as const;
  const canonical = canonicalOf({ ...place, program, name: literal(name), args }) ?? words.flatMap(unclustered);
  const flags = canonical.filter(isFlag);
  // Dropping an option that the pattern names, or the path of its program, would make it match more than it says.
  if (flags.length < words.filter(isFlag).length || name.toLowerCase() !== program) return undefined;

  // The stars on both sides of an option have become neighbours.
  const operands = [program, ...canonical.filter(isOperand)].join(' ').replace(/(?: \*)+(?= |$)/g, ' *');
  const globs = openEnded ? [operands, `${operands} *`] : [operands];
  if (flags.length > 0 && operands.endsWith(' *')) globs.push(operands.slice(0, -2));
  return {
    operands: globs,
    flags: flags.map((flag) => ({
      glob: openEnded && flag === flags.at(-1) ? `${flag}*` : flag,
      ignoreCase: flag.length > 2,
    })),
  };
}

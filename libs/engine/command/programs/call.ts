/** One use of a program with subcommands: the words that name the subcommand, its options and its operands. */
import type { Invocation, Word } from '../invocation.js';
import type { Option, OptionReader, Options } from '../options.js';
import type { Report } from '../program.js';
import type { RuleId } from '../rules.js';
import { listed } from './common.js';

const OFF = /^(?:false|f|0|no|none)$/i;

export class Call {
  readonly operands: readonly Word[];

  constructor(
    readonly invocation: Invocation,
    /** The words that name the subcommand, such as `volume rm`. */
    readonly path: readonly Word[],
    /** The options that stand before the subcommand. */
    readonly globals: readonly Option[],
    readonly options: Options,
  ) {
    this.operands = options.operands;
  }

  /** The last word of the subcommand. */
  get verb(): string {
    return this.path.at(-1)?.text ?? '';
  }

  /** The operands after `--`, if there is one. */
  get trailing(): readonly Word[] | undefined {
    const { separator } = this.options;
    return separator === undefined ? undefined : this.operands.slice(separator);
  }

  /** The first of these switches that is on: its last mention decides, and `--force=false` or `--no-force` is off. */
  flag(...names: string[]): Option | undefined {
    for (const name of names) {
      const last = this.find(name, `no-${name}`);
      if (last?.name === name && !OFF.test(last.value?.text ?? '')) return last;
    }
    return undefined;
  }

  find(...names: string[]): Option | undefined {
    return this.options.find(...names) ?? this.globals.findLast(({ name }) => names.includes(name));
  }

  value(...names: string[]): Word | undefined {
    return this.find(...names)?.value;
  }

  /** The option, if the last value given to it matches. */
  matching(name: string, pattern: RegExp): Option | undefined {
    const option = this.find(name);
    return pattern.test(option?.value?.text ?? '') ? option : undefined;
  }

  every(...names: string[]): Option[] {
    return [...this.globals, ...this.options.all].filter(({ name }) => names.includes(name));
  }

  values(...names: string[]): Word[] {
    return this.every(...names).flatMap(({ value }) => value ?? []);
  }

  targets(otherwise: string): string {
    return listed(this.operands, otherwise);
  }

  /** Reports a danger whose cause is the subcommand together with these options and words. */
  danger(report: Report, rule: RuleId, reason: string, ...causes: (Option | Word | undefined)[]): void {
    const words = causes.flatMap((cause) => (cause && 'word' in cause ? [cause.word, cause.value] : [cause]));
    report.danger(rule, reason, [...this.path, ...words.filter((word) => word !== undefined)]);
  }

  /** Global options, the subcommand, its options by their long names, then its operands. */
  canonical(path: readonly string[] = this.path.map(({ text }) => text), dashes = '--'): string[] {
    const spell = ({ name, value }: Option) =>
      `${name.length === 1 ? '-' : dashes}${name}${value ? `=${value.text}` : ''}`;
    return [
      ...this.globals.map(spell),
      ...path,
      ...this.options.all.map(spell),
      ...this.operands.map(({ text }) => text),
    ];
  }
}

/** `Program.canonical` for a program without subcommands. */
export const canonicalBy =
  (read: OptionReader) =>
  (invocation: Invocation): string[] =>
    new Call(invocation, [], [], read(invocation.args)).canonical();

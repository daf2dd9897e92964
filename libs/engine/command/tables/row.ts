/** A program that needs only its verbs listed is a row in a table. */
import type { Invocation, Word } from '../invocation.js';
import { commandRules, type RuleId } from '../rules.js';
import { Arguments, usePatterns, type UsePattern } from './use-pattern.js';

/** Under each rule, the uses that fall under it. The first rule that matches counts. */
export type Row = { readonly [Id in RuleId]?: string } & {
  /** Uses that are harmless although a rule lists them, such as the program's own form of a dry run. */
  readonly except?: string;
  /** Its other uses are harmless, so nothing is guessed from their names. */
  readonly complete?: true;
  /** Letter case does not count, and `/name` is a flag. */
  readonly windows?: true;
};

/** A key holds the names of one program, or of several that are used alike, with spaces between. */
export type Table = Readonly<Record<string, Row>>;

export interface Listed {
  readonly rule: RuleId;
  readonly reason: string;
  readonly cause: readonly Word[];
}

const HELP = /^(?:--?help|--usage|--?dry-?_?run|--what-?if|-whatif|\/\?)$/i;
const SWITCHED_OFF = /^(?:false|0|no|none)$/i;

/** It asks for help, for the version, or for a dry run. */
export function onlyPretends({ operands, flags }: Arguments): boolean {
  if (/^(?:help|version)$/.test(operands[0]?.text ?? '') && !operands[0]?.mayBeValue) return true;
  return flags.some(
    ({ word, name, value, next }) =>
      (HELP.test(name) && word.known && !SWITCHED_OFF.test(value ?? '')) ||
      (next === undefined && (name === '-h' || (name === '--version' && value === undefined))),
  );
}

const isRule = (key: string): key is RuleId => key in commandRules;

export class CompiledRow {
  private readonly uses: (readonly [RuleId, UsePattern])[];
  private readonly exceptions: readonly UsePattern[];

  constructor(private readonly row: Row) {
    const patterns = (uses: string | undefined) => (uses === undefined ? [] : usePatterns(uses, row.windows));
    this.uses = Object.keys(row)
      .filter(isRule)
      .flatMap((rule) => patterns(row[rule]).map((pattern) => [rule, pattern] as const));
    this.exceptions = patterns(row.except);
  }

  /** Undefined if the row does not say. */
  judge({ program, args }: Invocation): Listed | 'harmless' | undefined {
    const given = new Arguments(args, this.row.windows);
    if (onlyPretends(given) || this.exceptions.some((pattern) => pattern.match(given))) return 'harmless';
    for (const [rule, pattern] of this.uses) {
      const cause = pattern.match(given);
      if (!cause) continue;
      const use = [program, ...cause.map(({ text }) => text)].join(' ');
      return { rule, cause, reason: `${commandRules[rule].summary.slice(0, -1)} (${use}).` };
    }
    return this.row.complete && 'harmless';
  }
}

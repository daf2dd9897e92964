/**
 * Finds the few rules that could match an action, in a time that depends on the action and not on the number of rules.
 * Each rule is filed under the rarest of the texts that it cannot match without.
 */
import { spend } from '../effort.js';
import { foldCase } from '../glob.js';
import { edge, type Clue, type Field, type Fields, type Requirement } from './fields.js';
import { TrigramIndex } from './trigram-index.js';

/** So few rules are quicker to try than to look up. */
const FEW = 4;
/** Units of effort. */
const COST = { clue: 0.5, character: 0.005 };

export interface Indexed {
  /** It can match only where all are met. */
  readonly requirements: readonly Requirement[];
}

/** Tells whether the fields meet a requirement. */
function checkerOf(fields: Fields): (requirement: Requirement) => boolean {
  const texts = new Map<Field, string | undefined>();
  const isFound = ({ field, parts }: Clue): boolean => {
    if (!texts.has(field))
      texts.set(
        field,
        fields.valuesOf(field)?.reduce((text, value) => text + edge + foldCase(value) + edge, ''),
      );
    const text = texts.get(field);
    spend(COST.clue + COST.character * (text?.length ?? 0));
    return text === undefined || (text !== '' && parts.every((part) => text.includes(part)));
  };
  return (requirement) => requirement.some(isFound);
}

export class RuleIndex<Rule extends Indexed> {
  private fields: { readonly name: Field; readonly index: TrigramIndex }[] = [];
  /** The positions of the rules that are tried on everything. */
  private readonly unfiled: number[] = [];

  private constructor(readonly rules: readonly Rule[]) {}

  /** Yields after each rule, so that a server can answer others in between. */
  static *of<Rule extends Indexed>(rules: readonly Rule[]): Generator<void, RuleIndex<Rule>> {
    const made = new RuleIndex(rules);
    const requirements = rules.map((rule) => (rules.length > FEW ? rule.requirements : []));
    for (const ofRule of requirements) {
      for (const clue of ofRule.flat()) made.indexOf(clue).count(clue);
      yield;
    }
    for (const [position, ofRule] of requirements.entries()) yield made.file(ofRule, position);
    made.fields = made.fields.filter(({ index }) => index.finish());
    return made;
  }

  /** The rules that may match any of the subjects, in their order, each with those subjects. */
  lookUp<Subject extends Fields>(subjects: readonly Subject[]): { rule: Rule; subjects: readonly Subject[] }[] {
    const found = new Map<number, Subject[]>();
    const lists = this.listsFor(subjects);
    for (const [at, subject] of subjects.entries()) {
      if (!lists[at]?.length) continue;
      const isMet = checkerOf(subject);
      for (const position of new Set([...new Set(lists[at])].flat())) {
        if (!this.rules[position]?.requirements.every(isMet)) continue;
        if (!found.get(position)?.push(subject)) found.set(position, [subject]);
      }
    }
    const positions = found.size === 0 ? this.unfiled : [...this.unfiled, ...found.keys()].sort((a, b) => a - b);
    return positions.flatMap((position) => {
      const rule = this.rules[position];
      return rule ? { rule, subjects: found.get(position) ?? subjects } : [];
    });
  }

  /** For each subject, the lists of rules whose clues it may hold. */
  private listsFor(subjects: readonly Fields[]): (readonly number[])[][] {
    const lists = subjects.map((): (readonly number[])[] => []);
    for (const { name, index } of this.fields) {
      // Who asks, and where, is mostly the same for all the subjects.
      let last: { values?: readonly string[]; found: (readonly number[])[] } | undefined;
      for (let at = 0; at < subjects.length; at++) {
        const values = subjects[at]?.valuesOf(name);
        if (values?.length === 0) continue;
        if (!last || last.values !== values) index.collect(values, (last = { values, found: [] }).found);
        for (const positions of last.found) lists[at]?.push(positions);
      }
    }
    return lists;
  }

  private file(requirements: readonly Requirement[], position: number): void {
    const usesOf = (clues: Requirement) => clues.reduce((sum, clue) => sum + this.indexOf(clue).rarest(clue).uses, 0);
    const [best] = requirements.length > 1 ? requirements.toSorted((a, b) => usesOf(a) - usesOf(b)) : requirements;
    if (!best) this.unfiled.push(position);
    for (const clue of best ?? []) this.indexOf(clue).file(clue, position);
  }

  private indexOf({ field: name }: Clue): TrigramIndex {
    const known = this.fields.find((field) => field.name === name);
    const index = known?.index ?? new TrigramIndex();
    if (!known) this.fields.push({ name, index });
    return index;
  }
}

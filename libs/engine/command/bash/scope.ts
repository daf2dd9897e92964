/** What a shell remembers, where a name may have several values because branches disagree. */
import { unknown, type Word } from '../invocation.js';

/** The elements of an array; a scalar has one, and a name that was unset has none. */
export type Value = readonly Word[];
/** `undefined` is whatever the shell had before this command. */
type Alternatives = readonly (Value | undefined)[];
type Changes = ReadonlyMap<string, Alternatives>;

const INHERITED: Alternatives = [undefined];
const MOST_VALUES = 16;
const MOST_COMBINATIONS = 32;

/** Steps through the combinations of values that one command turns out to depend on. */
class Choices {
  private readonly points = new Map<string, { index: number; count: number }>();
  private combinations = 1;
  private abreast = -1;

  choose(key: string, count: number): number {
    let point = this.points.get(key);
    if (!point) this.points.set(key, (point = { index: 0, count }));
    point.count = Math.max(point.count, count);
    return Math.min(this.abreast < 0 ? point.index : this.abreast, count - 1);
  }

  /** Once there have been too many combinations, the values are tried side by side, so that each is still seen. */
  next(): boolean {
    if (this.points.size === 0) return false;
    const points = [...this.points.values()];
    if (++this.combinations > MOST_COMBINATIONS)
      return points.some(({ count }) => count > this.abreast + 1) && ++this.abreast >= 0;
    for (const point of points) {
      if (++point.index < point.count) return true;
      point.index = 0;
    }
    return false;
  }
}

export class Scope {
  /** Rises with every change, so that what is derived from the scope can be kept until then. */
  version = 0;
  /** Rises whenever the command can go more than one way. */
  forks = 0;
  private readonly values = new Map<string, Alternatives>();
  private readonly journal: [name: string, before: Alternatives][] = [];
  private choices: Choices | undefined;
  private withinWord = false;

  get(name: string): Value | undefined {
    const alternatives = this.values.get(name);
    return alternatives?.[alternatives.length === 1 ? 0 : this.choose(name, alternatives.length)];
  }

  /** Every value that the name may have, without making the command run once for each. */
  all(name: string): Alternatives {
    return this.values.get(name) ?? INHERITED;
  }

  set(name: string, value: Value | undefined): void {
    this.replace(name, [value]);
  }

  replace(name: string, alternatives: Alternatives): void {
    this.journal.push([name, this.all(name)]);
    this.values.set(name, alternatives);
    this.version++;
  }

  /** Picks one of `count` possibilities; the enclosing `explore` comes back for the others. */
  choose(key: string, count: number): number {
    return (this.choices ??= new Choices()).choose(key, count);
  }

  /** Runs once for each combination of the values that the run reads. */
  explore(run: () => void): void {
    if (this.withinWord) return run();
    const outer = this.choices;
    const mark = this.journal.length;
    this.choices = undefined;
    run();
    if (this.hasNextChoice()) {
      const outcomes = [this.rollBack(mark)];
      do outcomes.push(this.isolated(run));
      while (this.hasNextChoice());
      this.merge(outcomes);
    }
    this.choices = outer;
  }

  /** Runs as a subshell does, and gives the changes that were dropped. */
  isolated(run: () => void): Changes {
    const mark = this.journal.length;
    run();
    return this.rollBack(mark);
  }

  /** Runs a substitution. The command around it goes through its choices, and so gets one output at a time. */
  substituted(run: () => void): void {
    const { withinWord } = this;
    this.withinWord = true;
    this.isolated(run);
    this.withinWord = withinWord;
  }

  /** Exactly one of these runs. */
  either(branches: readonly (() => void)[]): void {
    this.merge(branches.map((branch) => this.isolated(branch)));
  }

  /** This may stop at any point, so each name may keep any value that it had on the way. */
  maybe(run: () => void): { assigned: string[]; grown: string[] } {
    const mark = this.journal.length;
    this.forks++;
    run();
    const seen = new Map<string, { first: Alternatives; all: Alternatives }>();
    for (const [name, before] of this.journal.slice(mark)) {
      const sofar = seen.get(name);
      seen.set(name, { first: sofar?.first ?? before, all: union(name, sofar?.all, before) });
    }
    const grown: string[] = [];
    for (const [name, { first, all }] of seen) {
      const values = union(name, all, this.all(name));
      this.replace(name, values);
      if (values.some((value) => !first.includes(value))) grown.push(name);
    }
    return { assigned: [...seen.keys()], grown };
  }

  /** The name may also have a value that cannot be known. */
  widen(name: string): void {
    this.replace(name, union(name, this.all(name), [[unknown(`$${name}`)]]));
  }

  private hasNextChoice(): boolean {
    return this.choices?.next() ?? false;
  }

  private rollBack(mark: number): Changes {
    const changes = new Map<string, Alternatives>();
    for (const [name, before] of this.journal.splice(mark).reverse()) {
      if (!changes.has(name)) changes.set(name, this.all(name));
      this.values.set(name, before);
      this.version++;
    }
    return changes;
  }

  private merge(outcomes: readonly Changes[]): void {
    this.forks++;
    const merged = new Map<string, { values: Alternatives; branches: number }>();
    for (const changes of outcomes) {
      for (const [name, values] of changes) {
        const sofar = merged.get(name);
        merged.set(name, { values: union(name, sofar?.values, values), branches: (sofar?.branches ?? 0) + 1 });
      }
    }
    for (const [name, { values, branches }] of merged) {
      this.replace(name, branches === outcomes.length ? values : union(name, this.all(name), values));
    }
  }
}

/** Past the most values, an unknown one stands for those in the middle. */
function union(name: string, first: Alternatives = [], second: Alternatives): Alternatives {
  const all = [...first, ...second.filter((value) => !first.some((other) => isSame(value, other)))];
  if (all.length <= MOST_VALUES) return all;
  return [...all.slice(0, MOST_VALUES / 2), [unknown(`$${name}`)], ...all.slice(1 - MOST_VALUES / 2)];
}

const isSame = (a: Value | undefined, b: Value | undefined): boolean =>
  a === b || (a?.length === 1 && b?.length === 1 && a[0]?.text === b[0]?.text && a[0]?.known === b[0]?.known);

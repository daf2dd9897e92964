/** What a shell remembers, where a name may have several values because branches disagree. */
import type { Budget } from '../budget.js';
import { literal, unknown } from '../invocation.js';
import { mergeLists, type Alternatives, type Value } from './values.js';

export type Changes = ReadonlyMap<string, Alternatives>;

const INHERITED: Alternatives = [undefined];
export const MOST_VALUES = 16;
const MOST_COMBINATIONS = 32;

/** What a name reads as where a test has ruled out each of its values: that code cannot run as it stands. */
export const RULED_OUT: Value = [literal('…')];

/** Steps through the combinations of values that one command turns out to depend on. */
class Choices {
  private readonly points = new Map<string, { index: number; count: number }>();
  combinations = 1;
  private lockstep = -1;

  constructor(private readonly most: number) {}

  choose(key: string, count: number): number {
    let point = this.points.get(key);
    if (!point) this.points.set(key, (point = { index: 0, count }));
    point.count = Math.max(point.count, count);
    return Math.min(this.lockstep < 0 ? point.index : this.lockstep, count - 1);
  }

  /** Once there have been too many combinations, the values are tried side by side, so that each is still seen. */
  next(): boolean {
    if (this.points.size === 0) return false;
    const points = [...this.points.values()];
    if (++this.combinations > this.most) {
      // The first combination was already that of all the first values.
      this.lockstep = Math.max(this.lockstep, 0);
      return points.some(({ count }) => count > this.lockstep + 1) && ++this.lockstep > 0;
    }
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
  private depth = 0;
  private readonly values = new Map<string, Alternatives>();
  private readonly journal: [name: string, before: Alternatives][] = [];
  private choices: Choices | undefined;
  private withinWord = false;
  private read: Set<string> | undefined;

  constructor(private readonly budget: Budget) {}

  /** In a substitution only one choice is followed at a time, and this tells which. */
  get round(): number {
    return this.withinWord ? (this.choices?.combinations ?? 1) : 0;
  }

  get(name: string): Value | undefined {
    const alternatives = this.values.get(name);
    this.read?.add(name);
    if (alternatives?.length === 0) return RULED_OUT;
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
    this.values.set(name, this.budget.merging ? mergeLists(alternatives) : alternatives);
    this.version++;
  }

  /** Picks one of `count` possibilities; the enclosing `explore` comes back for the others. */
  choose(key: string, count: number): number {
    return (this.choices ??= new Choices(this.budget.merging ? 1 : MOST_COMBINATIONS)).choose(key, count);
  }

  /** Runs once for each combination of the values that the run reads. */
  explore(run: () => void): void {
    if (this.withinWord) return run();
    const outer = this.choices;
    const mark = this.journal.length;
    this.choices = undefined;
    try {
      run();
      if (!this.hasNextChoice()) return;
      const outcomes = [this.rollBack(mark)];
      do outcomes.push(this.isolated(run));
      while (this.hasNextChoice());
      this.merge(outcomes);
    } finally {
      this.choices = outer;
    }
  }

  /** Runs as a subshell does, and gives the changes that were dropped. */
  isolated(run: () => void): Changes {
    const mark = this.journal.length;
    this.forked(run);
    return this.rollBack(mark);
  }

  /** Runs in isolation, and tells which names were read and which are left with other values. */
  observe(run: () => void): { read: ReadonlySet<string>; changes: Changes } {
    const outer = this.read;
    const read = (this.read = new Set());
    try {
      const changes = [...this.isolated(run)].filter(([name, values]) => values !== this.all(name));
      return { read, changes: new Map(changes) };
    } finally {
      this.read = outer;
      for (const name of read) outer?.add(name);
    }
  }

  /** Acts as if one of the runs that were observed had happened again. */
  repeat(read: Iterable<string>, outcomes: readonly Changes[]): void {
    for (const name of read) this.read?.add(name);
    const [only, ...others] = outcomes;
    if (others.length > 0) this.merge(outcomes);
    else for (const [name, values] of only ?? []) this.replace(name, values);
  }

  /** Runs a substitution. The command around it goes through its choices, and so gets one output at a time. */
  substituted(run: () => void): void {
    const { withinWord } = this;
    this.withinWord = true;
    try {
      this.isolated(run);
    } finally {
      this.withinWord = withinWord;
    }
  }

  /** Exactly one of these runs. */
  either(branches: readonly (() => void)[]): void {
    this.merge(branches.map((branch) => this.isolated(branch)));
  }

  /** In a branch or a subshell. */
  get isForked(): boolean {
    return this.depth > 0;
  }

  /** This may stop at any point, so each name may keep any value that it had on the way. */
  maybe(run: () => void): { assigned: string[]; grown: string[] } {
    const mark = this.journal.length;
    this.forks++;
    this.forked(run);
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

  /** Gives back a function that undoes every later change to the name, as the end of a function does to a local. */
  borrow(name: string): () => void {
    const [before, mark] = [this.all(name), this.journal.length];
    return () => {
      this.replace(name, before);
      // An enclosing `maybe` must not take what it held meanwhile for values that it may keep.
      for (const entry of this.journal.slice(mark)) if (entry[0] === name) entry[1] = before;
      this.budget.spend((this.journal.length - mark) >> 3);
    };
  }

  /** The name may also have a value that cannot be known. */
  widen(name: string): void {
    this.replace(name, union(name, this.all(name), [[unknown(`$${name}`)]]));
  }

  private forked(run: () => void): void {
    this.depth++;
    try {
      run();
    } finally {
      this.depth--;
    }
  }

  private hasNextChoice(): boolean {
    return !this.budget.skimming && (this.choices?.next() ?? false);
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

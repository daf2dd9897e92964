/** What a function or a command read and did so far, so that a long script need not follow it when nothing is new. */
import type { Command } from 'unbash';
import { sourcesOf, type Invocation, type Word } from '../invocation.js';
import { combineSources } from './output.js';
import type { Changes } from './scope.js';
import type { ShellProcess } from './shell-process.js';
import { Slot, type Definition } from './state.js';
import type { Alternatives } from './values.js';

const LONGEST_WHOLE = 128;

/** A script can join its texts in endless ways, so a long or unknown value is new only if one of its pieces is. */
const piecesOf = ({ text, known }: Word): string[] =>
  known && text.length <= LONGEST_WHOLE ? [`=${text}`] : text.split(/[\s/]+/);

class Summary {
  /** The names that it has read or assigned. */
  private readonly names = new Set<string>();
  private readonly seen = new Set<string>();
  private readonly outcomes: Changes[] = [];
  private sources: readonly Invocation[] = [];

  /** Runs it with these arguments, or gives the variables every value that earlier runs left in them. */
  follow(lists: Alternatives, shell: ShellProcess, run: () => void): void {
    const { captured, analyser } = shell;
    const { scope } = shell.state;
    if (this.outcomes.length > 0 && this.factsOf(lists, shell).every((fact) => this.seen.has(fact))) {
      scope.repeat(this.names, this.outcomes);
      if (!captured) return;
      // One invocation stands for the programs that print here but are not followed again.
      const combined = combineSources(this.sources, shell);
      captured.printing.push(combined);
      captured.ran.push(combined);
      return;
    }
    const { ran = [], printing = [] } = captured ?? {};
    const [ranBefore, printingBefore] = [ran.length, printing.length];
    const { read, changes } = scope.observe(run);
    const isKnown = printing.slice(printingBefore).some((invocation) => analyser.flow.outputOf(invocation)?.text);
    for (const name of [...read, ...changes.keys()]) this.names.add(name);
    // Output that can be told matters to whatever takes it, so it is worked out each time.
    if (!isKnown) for (const fact of this.factsOf(lists, shell)) this.seen.add(fact);
    if (changes.size > 0 || this.outcomes.every(({ size }) => size > 0)) this.outcomes.push(changes);
    if (ran.length > ranBefore) this.sources = ran.slice(ranBefore);
    scope.repeat([], [changes]);
  }

  private factsOf(lists: Alternatives, { state: { scope }, input, analyser, captured }: ShellProcess): string[] {
    const facts = [
      `files ${analyser.flow.version}`,
      `input ${input?.kind} ${analyser.flow.originOfAll(sourcesOf(input))}`,
    ];
    const add = (name: string, values: Alternatives) => {
      for (const value of values) {
        if (!value?.length) facts.push(`${name} ${value ? 'empty' : 'inherited'}`);
        value?.forEach((word, at) => {
          for (const piece of piecesOf(word)) facts.push(`${name} ${Math.min(at, 9)} ${piece}`);
        });
      }
    };
    add('(', lists);
    if (input && input.kind !== 'pipe') add('<', [[input.kind === 'text' ? input.text : input.path]]);
    for (const name of this.names) if (name !== Slot.positional || lists.length === 0) add(name, scope.all(name));
    analyser.spend(facts.length);
    return facts.map((fact) => `${scope.round} ${captured !== undefined} ${fact}`);
  }
}

const summaries = new WeakMap<object, Summary>();

export function summaryOf(subject: Command | Definition): Summary {
  const summary = summaries.get(subject) ?? new Summary();
  summaries.set(subject, summary);
  return summary;
}

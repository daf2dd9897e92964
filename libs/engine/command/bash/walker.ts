/** One shell process going through its script: where it stands, what feeds it, and what it has printed. */
import type { ParsedScript } from 'unbash';
import { joinWords, literal, sourcesOf, unknown, type Input, type Invocation, type Word } from '../invocation.js';
import { LimitReached } from '../limits.js';
import type { Analyser, Source } from '../reader.js';
import { coreRules } from '../rules.js';
import { runNode, runStatements } from './control-flow.js';
import type { Streams } from './redirects.js';
import { isTooDeep, parseScript, readableLength, ScriptText } from './script-text.js';
import { invocationOf } from './simple-command.js';
import { ShellState, Slot, type Definition } from './state.js';
import { Expander } from './words.js';

export interface Captured {
  readonly from: readonly Invocation[];
  /** What is printed, if any of it can be told. */
  readonly output: Word | undefined;
  /** No part of the output is missing, and none depends on a condition. */
  readonly exact: boolean;
}

interface Frame {
  readonly definition: Definition;
  readonly args: readonly Word[] | undefined;
  readonly conditions: number;
  readonly concurrency: number;
  readonly restore: (() => void)[];
}

type Span = { pos: number; end: number };

const NO_STREAMS: Streams = { redirects: [], input: undefined, diverted: false };
const UNSEEN_OUTPUT = unknown('$(…)\n');
const MOST_SOURCES = 16;

/** A retry passes its own arguments on, and so does nothing new. */
const sameWords = (a: Frame['args'], b: Frame['args']): boolean =>
  !!a?.length && a.length === b?.length && a.every(({ text }, at) => text === b[at]?.text);

export class Walker {
  readonly state: ShellState;
  readonly words: Expander = new Expander(this);
  script: ScriptText;
  input: Input | undefined;
  /** How many tests have been met; a recursion behind one is taken to end. */
  conditions = 0;
  repeating = false;
  /** Once set, scripts with errors are passed over: unbash takes long to recover from nested ones. */
  broken = false;
  private concurrency = 0;
  private readonly frames: Frame[] = [];
  private readonly traps: Source[] = [];
  private captured: { ran: Invocation[]; printing: Invocation[] } | undefined;

  constructor(
    public source: Source,
    readonly analyser: Analyser,
  ) {
    this.state = new ShellState(source, analyser);
    this.script = new ScriptText(source.text, source.line);
    this.input = source.input;
  }

  get isOutermost(): boolean {
    return this.source.parent === undefined;
  }

  /** Reads a text in this same shell. */
  readText(text: string, line: number): void {
    const length = readableLength(text);
    const tree = parseScript(text.slice(0, length));
    this.within(new ScriptText(text, line), () => {
      const [error] = tree.errors ?? [];
      const tooDeep = isTooDeep(tree);
      if (error && !tooDeep) this.syntaxError(error.message, error.pos);
      this.broken ||= tooDeep;
      runStatements(tree.commands, this);
      if (tooDeep || length < text.length) throw new LimitReached(tooDeep ? 'nesting' : 'heredocs');
    });
  }

  /** Reads the text of an `eval`, a `source` or a trap, with the input and variables that it was given. */
  readInPlace(source: Source): void {
    const { source: outer, input } = this;
    const { scope, env } = this.state;
    this.source = source;
    this.input = source.input;
    this.analyser.spend(source.env.size);
    for (const [name, value] of source.env) if (env.get(name) !== value) scope.set(name, [value]);
    this.readText(source.text, source.line);
    this.source = outer;
    this.input = input;
  }

  /** A trap may fire at once, or at the end, when its variables have other values. */
  setTrap(source: Source): void {
    this.state.scope.isolated(() => this.untilExit(() => this.readInPlace(source)));
    if (source.text.includes('$')) this.traps.push(source);
  }

  /** Runs a shell or a subshell, and then the traps that it set. */
  untilExit(run: () => void): void {
    const inherited = this.traps.length;
    run();
    for (const trap of this.traps.splice(inherited)) this.readInPlace(trap);
  }

  /** Reads the substitutions in a text that bash expands a second time, as it does an array's subscript. */
  readHidden(text: string): void {
    if (!text.includes('$(') && !text.includes('`')) return;
    this.analyser.spend(text.length);
    const script = `: <<END_OF_SUBSCRIPT\n${text}\nEND_OF_SUBSCRIPT`;
    this.analyser.nested(() => this.capture(() => this.readText(script, this.source.line)));
  }

  syntaxError(message: string, position: number): void {
    if (!this.broken) this.analyser.syntaxError(this.source, message, this.script.lineAt(position));
    this.broken = true;
  }

  /** Runs a command or process substitution; one that `isFed` reads what the command around it writes. */
  substitute(tree: ParsedScript | undefined, isFed = false): Captured {
    if (!tree || isTooDeep(tree)) throw new LimitReached('nesting');
    const [error] = tree.errors ?? [];
    if (error && this.broken) return { from: [], output: undefined, exact: false };
    if (error) this.syntaxError(error.message, error.pos);
    this.analyser.spend(tree.end - tree.pos);
    const { input, script } = this;
    if (isFed) this.input = { kind: 'pipe', from: sourcesOf(input) ?? [] };
    const text = tree.source === undefined ? script : new ScriptText(tree.source, script.lineAt(0));
    const run = () => this.state.scope.substituted(() => this.untilExit(() => runStatements(tree.commands, this)));
    const captured = this.capture(() => this.analyser.nested(() => this.within(text, run)));
    this.input = input;
    return captured;
  }

  record(invocation: Invocation, { diverted }: Streams): void {
    const { captured } = this;
    this.captured = undefined;
    this.analyser.run(invocation);
    this.captured = captured;
    captured?.ran.push(invocation);
    if (!diverted) captured?.printing.push(invocation);
  }

  /** Counts these among the sources of the output being captured, although they print none of it themselves. */
  credit(sources: readonly Invocation[]): void {
    this.captured?.ran.push(...sources);
  }

  capture(run: () => void): Captured {
    const outer = this.captured;
    const { forks } = this.state.scope;
    const { ran, printing } = (this.captured = { ran: [] as Invocation[], printing: [] as Invocation[] });
    run();
    this.captured = outer;
    const outputs = printing.map((invocation) => this.analyser.outputOf(invocation));
    const told = outputs.some((output) => output?.text);
    return {
      from: ran.length > MOST_SOURCES ? [this.gather(ran)] : ran,
      output: told
        ? joinWords(
            outputs.map((output) => output ?? UNSEEN_OUTPUT),
            '',
          )
        : undefined,
      exact: outputs.every(Boolean) && this.state.scope.forks === forks,
    };
  }

  /** Runs a block or a function with redirects of its own, which an invocation without a program carries. */
  redirected(node: Span, streams: Streams, run: () => void): void {
    const { input } = this;
    const open = (writes: boolean) => streams.redirects.filter(({ access }) => (access === 'write') === writes);
    const [reads, writes] = [open(false), open(true)];
    if (reads.length > 0) {
      this.analyser.run(invocationOf(node, [], { ...streams, redirects: reads }, this));
    }
    this.input = streams.input;
    let captured: Captured | undefined;
    if (streams.diverted) captured = this.capture(run);
    else run();
    this.input = input;
    if (writes.length === 0) return;
    const fed: Input | undefined = captured && { kind: 'pipe', from: captured.from };
    const writer = invocationOf(node, [], { ...streams, redirects: writes, input: fed }, this);
    if (captured?.output) this.analyser.reportFor(writer).prints(captured.output);
    this.analyser.run(writer);
  }

  /** Runs in a process of its own, beside this shell. */
  concurrently(run: () => void): void {
    this.concurrency++;
    this.state.scope.isolated(() => this.untilExit(run));
    this.concurrency--;
  }

  call(definition: Definition, args: readonly Word[] | undefined, site: Span): void {
    const { conditions, concurrency, frames } = this;
    const { scope } = this.state;
    const [running, again] = frames.filter((frame) => frame.definition === definition);
    if (running && concurrency > running.concurrency && conditions === running.conditions) {
      return this.forkBomb(definition, site);
    }
    if (again || (running && sameWords(running.args, args))) return;
    definition.called = true;
    const frame: Frame = { definition, args, conditions, concurrency, restore: [] };
    frames.push(frame);
    this.keepLocal(Slot.positional);
    // One call with unknown arguments stands for every level of a recursion.
    scope.set(Slot.positional, running ? undefined : args);
    const { node, script } = definition;
    const text = script.slice(node);
    const run = () => this.within(script, () => this.analyser.nested(() => runNode(node.body, this)));
    this.analyser.spend(text.length >> 2);
    if (text.includes('return')) scope.maybe(run);
    else run();
    for (const restore of frame.restore.reverse()) restore();
    frames.pop();
  }

  /** The name gets its value back when the running function returns. */
  keepLocal(name: string): void {
    const { scope } = this.state;
    const before = scope.all(name);
    this.frames.at(-1)?.restore.push(() => scope.replace(name, before));
  }

  /** The shell may outlive the command, so a function that nothing has called is judged as well. */
  readUncalledFunctions(): void {
    for (const definition of this.state.definitions) {
      if (definition.called) continue;
      this.state.scope.isolated(() => {
        this.state.define(definition);
        this.call(definition, undefined, definition.node);
      });
    }
  }

  private forkBomb({ node, script }: Definition, site: Span): void {
    const call = invocationOf(site, [literal(node.name.value)], NO_STREAMS, this);
    const reason = `The function ${node.name.value} starts copies of itself without end, until the machine locks up.`;
    this.analyser.reportFor({ ...call, text: script.slice(node) }).danger(coreRules.forkBomb, reason);
  }

  /** One invocation that stands for many, so that the list of sources stays short. */
  private gather(from: readonly Invocation[]): Invocation {
    const all = invocationOf({ pos: 0, end: 0 }, [], { ...NO_STREAMS, input: { kind: 'pipe', from } }, this);
    this.analyser.run(all);
    return all;
  }

  private within(script: ScriptText, run: () => void): void {
    const outer = this.script;
    this.script = script;
    run();
    this.script = outer;
  }
}

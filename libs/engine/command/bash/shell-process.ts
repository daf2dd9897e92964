/** One shell process going through its script: where it stands, what feeds it, and what it has printed. */
import type { ParsedScript } from 'unbash';
import { joinWords, literal, sourcesOf, unknown, type Input, type Invocation, type Word } from '../invocation.js';
import type { Analyser, Source } from '../reader.js';
import { Summary } from './summary.js';
import { runNode, runStatements } from './control-flow.js';
import { leaves } from './guard-clauses.js';
import type { Streams } from './redirects.js';
import type { Alternatives } from './scope.js';
import { depthError, parseScript, readableParts, ScriptText } from './script-text.js';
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
const UNREAD: Captured = { from: [], output: undefined, exact: false };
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
  /** The loops around the command, within its own function or subshell. */
  loops = 0;
  /** Once set, scripts with errors are passed over: unbash takes long to recover from nested ones. */
  broken = false;
  /** The text of the whole command, if this is the shell that it is given to. */
  root: ScriptText | undefined;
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

  get inFunction(): boolean {
    return this.frames.length > 0;
  }

  /** Reads a text in this same shell. */
  readText(text: string, line: number, isRoot = false): void {
    for (const script of readableParts(text, line)) {
      if (isRoot) this.root = script;
      if (script.isCut) this.analyser.reportLimit('heredocs', script.lineAt(script.text.length));
      this.within(script, () => this.readTree(parseScript(script.text), isRoot));
    }
  }

  private readTree(tree: ParsedScript, isRoot: boolean): void {
    const { script, analyser } = this;
    const tooDeep = depthError(tree);
    const error = tooDeep ? undefined : tree.errors?.[0];
    if (tooDeep) analyser.reportLimit('nesting', script.lineAt(tooDeep.pos));
    this.broken ||= tooDeep !== undefined;
    // A script may go on in another language, or with data, after the line on which the shell leaves it.
    const mayEndEarly = script.text.startsWith('#!');
    if (error && this.source.tentative && script.text.trim().includes('\n')) {
      // An interactive shell drops a line that it cannot parse, and runs the next.
      return script.text.split('\n').forEach((line) => this.readText(line, script.lineAt(0)));
    }
    if (error && !mayEndEarly) this.syntaxError(error.message, error.pos);
    for (const statement of tree.commands) {
      if (isRoot) analyser.budget.startStatement(statement.end - statement.pos);
      runStatements([statement], this);
      if (mayEndEarly && script.lineAt(statement.end) < script.lineAt(error?.pos ?? Infinity) + Number(!error)) {
        this.broken ||= !statement.background && leaves(statement.command, this);
      }
    }
    if (error) this.syntaxError(error.message, error.pos);
  }

  /** Reads one node. If a limit ends that early, the next starts from where this one did. */
  attempt({ pos }: Span, read: () => void): void {
    const { script, input, captured, concurrency, loops, repeating, frames } = this;
    const calls = frames.length;
    if (this.analyser.attempt(script.lineAt(pos), read)) return;
    Object.assign(this, { input, captured, concurrency, loops, repeating });
    frames.length = calls;
  }

  /** Reads the text of an `eval`, a `source` or a trap, with the input and variables that it was given. */
  readInPlace(source: Source): void {
    const { source: outer, input, broken } = this;
    const { scope, env } = this.state;
    this.source = source;
    this.input = source.input;
    this.analyser.spend(source.env.size);
    for (const [name, value] of source.env) if (env.get(name) !== value) scope.set(name, [value]);
    try {
      this.readText(source.text, source.line);
    } finally {
      this.source = outer;
      this.input = input;
      if (source.tentative) this.broken = broken;
    }
  }

  /** A trap may fire at once, or at the end, when its variables have other values. */
  setTrap(source: Source): void {
    this.state.scope.isolated(() => this.untilExit(() => this.readInPlace(source)));
    const isSet = this.analyser.budget.merging && this.traps.some(({ text }) => text === source.text);
    if (source.text.includes('$') && !isSet) this.traps.push(source);
  }

  /** Runs a shell or a subshell, and then the traps that it set. */
  untilExit(run: () => void): void {
    const { loops, traps } = this;
    const inherited = traps.length;
    this.loops = 0;
    run();
    this.loops = loops;
    for (const trap of traps.splice(inherited)) this.readInPlace(trap);
  }

  /** The shell may exit here, so its traps see the variables as they are. */
  fireTraps(): void {
    for (const trap of this.traps.slice()) this.state.scope.isolated(() => this.readInPlace(trap));
  }

  /** Reads the substitutions in a text that bash expands a second time, as it does an array's subscript. */
  readHidden(text: string): void {
    if (!text.includes('$(') && !text.includes('`')) return;
    this.analyser.spend(text.length);
    if (this.analyser.budget.repeats(text)) return;
    const script = `: <<END_OF_SUBSCRIPT\n${text}\nEND_OF_SUBSCRIPT`;
    this.analyser.nested(() => this.capture(() => this.readText(script, this.source.line)));
  }

  syntaxError(message: string, position: number): void {
    if (!this.broken) this.analyser.syntaxError(this.source, message, this.script.lineAt(position));
    this.broken = true;
  }

  /** Runs a command or process substitution; one that `isFed` reads what the command around it writes. */
  substitute(tree: ParsedScript | undefined, isFed = false): Captured {
    if (!tree || depthError(tree)) {
      this.analyser.reportLimit('nesting');
      return UNREAD;
    }
    const [error] = tree.errors ?? [];
    if (error && this.broken) return UNREAD;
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

  get isCaptured(): boolean {
    return this.captured !== undefined;
  }

  /** Gives a function that tells which programs have fed the output being captured since, and whether it is known. */
  printedSince(): () => { from: readonly Invocation[]; isKnown: boolean } {
    const { ran = [], printing = [] } = this.captured ?? {};
    const [ranBefore, printingBefore] = [ran.length, printing.length];
    return () => {
      const outputs = printing.slice(printingBefore).map((invocation) => this.analyser.outputOf(invocation));
      return { from: ran.slice(ranBefore), isKnown: outputs.some((output) => output?.text) };
    };
  }

  /** Stands for programs that print something here, but are not followed again. */
  printsUnseen(sources: readonly Invocation[]): void {
    if (this.captured) this.captured.printing.push(this.gather(sources));
    this.credit(this.captured?.printing.slice(-1) ?? []);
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

  /** `lists` holds each list of arguments that the call may have. */
  call(definition: Definition, lists: Alternatives, site: Span): void {
    const enter = () => this.enter(definition, lists, site);
    if (!this.analyser.budget.merging || this.frames.some((frame) => frame.definition === definition)) return enter();
    (definition.summary ??= new Summary()).follow(lists, this, enter);
  }

  private enter(definition: Definition, lists: Alternatives, site: Span): void {
    const args = lists.length === 1 ? lists[0] : undefined;
    const { conditions, concurrency, frames, loops } = this;
    const { scope } = this.state;
    const [running, again] = frames.filter((frame) => frame.definition === definition);
    if (running && concurrency > running.concurrency && conditions === running.conditions) {
      return this.forkBomb(definition, site);
    }
    if (again || (running && sameWords(running.args, args)) || this.analyser.budget.repeats(definition)) return;
    definition.called = true;
    const frame: Frame = { definition, args, conditions, concurrency, restore: [] };
    frames.push(frame);
    this.keepLocal(Slot.positional);
    // One call with unknown arguments stands for every level of a recursion.
    scope.replace(Slot.positional, running ? [undefined] : lists);
    const { node, script } = definition;
    const text = script.slice(node);
    const run = () => this.within(script, () => this.analyser.nested(() => runNode(node.body, this)));
    this.analyser.spend(text.length >> 2);
    this.loops = 0;
    if (text.includes('return')) scope.maybe(run);
    else run();
    this.loops = loops;
    for (const restore of frame.restore.reverse()) restore();
    frames.pop();
  }

  /** The name gets its value back when the running function returns. */
  keepLocal(name: string): void {
    this.frames.at(-1)?.restore.push(this.state.scope.borrow(name));
  }

  /** The shell may outlive the command, so a function that nothing has called is judged as well. */
  readUncalledFunctions(): void {
    for (const definition of this.state.definitions) {
      if (definition.called) continue;
      const { node, script } = definition;
      if (script === this.root) this.analyser.budget.startStatement(node.end - node.pos);
      this.state.scope.isolated(() => {
        this.state.define(definition);
        this.within(script, () => this.attempt(node, () => this.call(definition, [undefined], node)));
      });
    }
  }

  private forkBomb({ node, script }: Definition, site: Span): void {
    const call = invocationOf(site, [literal(node.name.value)], NO_STREAMS, this);
    const reason = `The function ${node.name.value} starts copies of itself without end, until the machine locks up.`;
    this.analyser.reportFor({ ...call, text: script.slice(node) }).danger('hardline.fork-bomb', reason);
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
    try {
      run();
    } finally {
      this.script = outer;
    }
  }
}

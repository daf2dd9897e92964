/** One shell process: its state, and where it stands in its script. The other files of the reader act on this. */
import type { AndOr, CompoundList, PipelineNode } from 'unbash';
import { literal, type Input, type Invocation, type Redirect, type Word } from '../invocation.js';
import { programName } from '../paths.js';
import type { Analyser, Source } from '../reader.js';
import { ScriptText, type Span } from './script-text.js';
import { ShellState, type Definition } from './state.js';

export type Node = PipelineNode | AndOr | CompoundList;

/** A function call in progress. */
export interface Frame {
  readonly definition: Definition;
  readonly args: readonly Word[] | undefined;
  readonly conditions: number;
  readonly concurrency: number;
  readonly restore: (() => void)[];
}

const NO_NAME = literal('');

export class ShellProcess {
  readonly state: ShellState;
  readonly frames: Frame[] = [];
  readonly traps: Source[] = [];
  script: ScriptText;
  /** The text of the whole command, if this is the shell that it is given to. */
  root: ScriptText | undefined;
  input: Input | undefined;
  /** While a pipe or a substitution takes the output: the programs run so far, and those that print to it. */
  captured: { ran: Invocation[]; printing: Invocation[] } | undefined;
  /** How many tests have been met; a recursion behind one is taken to end. */
  conditions = 0;
  /** The pipelines and background jobs around the command. */
  concurrency = 0;
  /** The loops around the command, within its own function or subshell. */
  loops = 0;
  repeating = false;
  /** Once set, scripts with errors are passed over: unbash takes long to recover from nested ones. */
  broken = false;

  /** Bash is recursive, as a word can hold commands. `runNode` is the one way from lower files back to control-flow.ts. */
  constructor(
    public source: Source,
    readonly analyser: Analyser,
    readonly runNode: (node: Node, shell: ShellProcess) => void,
  ) {
    this.state = new ShellState(source, analyser);
    this.script = new ScriptText(source.text, source.line);
    this.input = source.input;
  }

  get isOutermost(): boolean {
    return this.source.parent === undefined;
  }

  /** The invocation that these words would be here. With no words, it only carries its redirects and input. */
  invocation(
    span: Span,
    words: readonly Word[],
    { redirects = [], input }: { redirects?: readonly Redirect[]; input?: Input },
    env?: ReadonlyMap<string, Word>,
  ): Invocation {
    const { state, script, source } = this;
    const name = words[0] ?? NO_NAME;
    if (env) this.analyser.spend(4 * state.env.size);
    return {
      program: programName(name.text),
      name,
      args: words.slice(1),
      env: env ? new Map([...state.env, ...env]) : state.env,
      cwd: state.cwd,
      redirects,
      input,
      shell: 'bash',
      parent: source.parent,
      remote: source.remote,
      conditional: state.scope.isForked || source.parent?.conditional,
      text: script.slice(span),
      line: script.lineAt(span.pos),
    };
  }

  /** Reads one node. If a limit ends that early, the next starts from where this one did. */
  attempt({ pos }: Span, read: () => void): void {
    const { script, input, captured, concurrency, loops, repeating, frames } = this;
    const calls = frames.length;
    if (this.analyser.attempt(script.lineAt(pos), read)) return;
    Object.assign(this, { input, captured, concurrency, loops, repeating });
    frames.length = calls;
  }

  within(script: ScriptText, run: () => void): void {
    const outer = this.script;
    this.script = script;
    try {
      run();
    } finally {
      this.script = outer;
    }
  }

  syntaxError(message: string, position: number): void {
    if (!this.broken) this.analyser.syntaxError(this.source, message, this.script.lineAt(position));
    this.broken = true;
  }

  /** The name gets its value back when the running function returns. */
  keepLocal(name: string): void {
    this.frames.at(-1)?.restore.push(this.state.scope.borrow(name));
  }
}

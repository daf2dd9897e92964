/** The state of one PowerShell session, and the running of commands in it. */
import { literal, type Input, type Invocation, type Redirect, type Word } from '../invocation.js';
import { lineCounter } from '../lines.js';
import { nameSet } from '../name-lists.js';
import { pathOf, programName } from '../paths.js';
import type { Analyser, Source } from '../reader.js';
import { windowsVariable, withoutEnding } from '../programs/windows/environment.js';
import { onDrive } from '../programs/windows/listings.js';
import { cmdletFor } from './aliases.js';
import { parameterReader, type Argument } from './parameters.js';
import type { Span } from './syntax.js';
import { concatenated, derived, joined, known, nothing, single, sourcesOf, union, type Value } from './values.js';

const automatic = new Map([
  ['true', '$true'],
  ['false', '$false'],
  ['null', ''],
  ['home', '~'],
  ['pwd', '.'],
  ['psscriptroot', '.'],
  ['pshome', 'C:\\Windows\\System32\\WindowsPowerShell\\v1.0'],
  ['profile', '~\\Documents\\PowerShell\\Microsoft.PowerShell_profile.ps1'],
]);

const readOnly =
  nameSet(`null true false home pshome pid host error executioncontext shellid psculture psuiculture psedition psversiontable
  iswindows islinux ismacos iscoreclr`);

const readOperands = parameterReader(
  'first|path|literalpath|name|typename@ second|childpath|value|argumentlist@ scope= comobject=',
);
const socketType = /sockets\.(?:tcp|udp|socket)/;
const spawns = new Set(['start-process', 'start-job']);
const maxEnvironment = 256;

export class Session {
  cwd: string | undefined;
  remote: boolean;
  readonly lineAt: (offset: number) => number;
  private env: ReadonlyMap<string, Word>;
  private readonly variables = new Map<string, Value>();
  private readonly aliases = new Map<string, Word>();
  private readonly directories: (string | undefined)[] = [];
  private usesSocket = false;

  constructor(
    private readonly source: Source,
    private readonly analyser: Analyser,
  ) {
    ({ cwd: this.cwd, remote: this.remote, env: this.env } = source);
    this.lineAt = lineCounter(source.text, source.line);
  }

  get(spelled: string): Value {
    const name = normalised(spelled);
    const fromEnvironment = name.startsWith('env:') ? name.slice(4) : undefined;
    const inherited = fromEnvironment && this.env.get(fromEnvironment.toUpperCase());
    const fixed = fromEnvironment ? windowsVariable(fromEnvironment) : automatic.get(name);
    const value =
      this.variables.get(name) ?? (inherited ? single(inherited) : fixed === undefined ? undefined : known(fixed));
    this.analyser.spend(value?.words.reduce((work, { text }) => work + 16 + text.length, 0) ?? 0);
    return value ?? derived([], `$${spelled}`);
  }

  /** An assignment in a block may not happen, so the earlier value stays possible. */
  set(spelled: string, value: Value, conditional = false): void {
    const name = normalised(spelled);
    // The assignment fails with an error, and the script goes on.
    if (readOnly.has(name)) return;
    const earlier = conditional && !value.entries && !value.type ? this.variables.get(name) : undefined;
    this.variables.set(name, earlier ? union([earlier, value]) : value);
    if (name.startsWith('env:') && this.env.size < maxEnvironment) {
      this.env = new Map([...this.env, [name.slice(4).toUpperCase(), joined(value.words, ' ')]]);
    }
  }

  names(type: string): void {
    this.usesSocket ||= socketType.test(type);
  }

  programOf(name: Word, args: readonly Word[]): string {
    const target = this.aliases.get(name.text.toLowerCase()) ?? name;
    const spelled = target.text.toLowerCase();
    const texts = args.slice(0, 32).map(({ text }) => text);
    return cmdletFor(spelled, texts) ?? withoutEnding(programName(spelled));
  }

  /** Runs a command and gives what it would put into the pipeline. */
  run(written: Word, args: readonly Argument[], span: Span, piped?: Value, targets: readonly Word[] = []): Value {
    const { parent, text } = this.source;
    const redirects = targets
      .filter((target) => target.text !== '')
      .map((target): Redirect => ({ access: 'write', target }));
    const name = this.aliases.get(written.text.toLowerCase()) ?? written;
    const invocation: Invocation = {
      program: this.programOf(written, args),
      name,
      args,
      env: this.env,
      cwd: this.cwd,
      redirects,
      input: piped ? inputOf(piped) : this.source.input,
      shell: 'powershell',
      parent,
      remote: this.remote,
      text: text.slice(span.start, span.end),
      line: this.lineAt(span.start),
    };
    if (invocation.program === 'invoke-expression' && this.usesSocket) {
      const reason = 'Runs commands that arrive on a socket, which hands this machine to the other end.';
      this.analyser.reportFor(invocation).danger('network.socket-shell', reason);
    }
    if (spawns.has(invocation.program) && fillsEndlessLoop(text, span)) {
      this.analyser
        .reportFor(invocation)
        .danger('hardline.fork-bomb', 'Starts processes without end, until the machine stops responding.');
    }
    this.analyser.spend(this.cwd?.length ?? 0);
    this.analyser.run(invocation);
    return this.outcome(invocation, piped);
  }

  private outcome(invocation: Invocation, piped: Value | undefined): Value {
    const { program, args } = invocation;
    const operands = readOperands(args);
    const [first, second] = [operands.value('first'), operands.value('second')];
    const values = (name: string): Value => ({ words: operands.values(name) });

    if (program === 'push-location') this.directories.push(this.cwd);
    if (program === 'pop-location') this.cwd = this.directories.pop();
    else if (program === 'set-location' || program === 'push-location')
      this.cwd = pathOf(onDrive(first ?? literal('~'), invocation), invocation);
    else if (program === 'set-alias' && first && second) this.aliases.set(first.text.toLowerCase(), second);
    else if (program === 'set-variable' && first) this.set(first.text, values('second'));
    else if (program === 'join-path')
      return concatenated([values('first'), values('second'), ...operands.values('rest').map(single)], '\\');
    else if (program === 'out-string' && piped) return piped;
    else if (program === 'get-location') return known('.');
    else if (program === 'write-output') return args.length > 0 ? { words: args } : (piped ?? nothing);
    else if (program === 'resolve-path' || program === 'convert-path' || program === 'get-command')
      return values('first');

    const output = this.analyser.flow.outputOf(invocation);
    if (output?.known) return single(output);
    const from = [...sourcesOf([piped ?? nothing, { words: args }]).slice(0, 15), invocation];
    const type = program === 'new-object' ? first?.text.toLowerCase().replace(/^system\./, '') : undefined;
    if (type) this.names(type);
    return { words: [{ text: `$(${invocation.text.slice(0, 120)})`, known: false, from }], type };
  }
}

const normalised = (name: string) => name.toLowerCase().replace(/^(?:script|global|local|private|using|variable):/, '');

/** `while ($true) { Start-Process … }`, with nothing in the loop that waits. */
const fillsEndlessLoop = (text: string, { start, end }: Span): boolean =>
  /(?:while ?\((?:\$true|1)\)|for ?\(;*\))\s*\{\s*$/i.test(text.slice(Math.max(0, start - 60), start)) &&
  /^[\s;]*\}/.test(text.slice(end, end + 40)) &&
  !/\s-wait\b/i.test(text.slice(start, end));

function inputOf(piped: Value): Input {
  const from = sourcesOf([piped]);
  return from.length > 0 ? { kind: 'pipe', from } : { kind: 'text', text: joined(piped.words, '\n') };
}

/** Reads a cmd line or a batch file: every command of every branch, loop and block becomes an invocation. */
import { joinWords, literal, type Input, type Invocation, type Word } from '../invocation.js';
import { lineCounter } from '../lines.js';
import { pathOf, programName } from '../paths.js';
import type { Analyser, Reader, Source } from '../reader.js';
import { withoutEnding } from '../programs/windows/environment.js';
import { onDrive } from '../programs/windows/listings.js';
import { isSecret } from '../sent-secrets.js';
import { followSecrets } from '../shown-secrets.js';
import { TextCursor } from '../text-cursor.js';
import { expand, split } from './words.js';

const filler = /[ \t\r@,;\uFEFF]*/y;
const remark = /(?:rem(?![^\s.:/])|:).*/iy;
const operand = String.raw`(?:"[^"\n]*"|[^\s"=])+`;
const condition = new RegExp(
  String.raw`if\s+(?:/i\s+)?(?:not\s+)?(?:(?:exist|defined|errorlevel|cmdextversion)\s+${operand}|${operand}(?:\s*==\s*|\s+(?:equ|neq|lss|leq|gtr|geq)\s+)${operand})`,
  'iy',
);
const loop = /for\s([^\n(]{0,400}?(?:"[^"\n]{0,200}"\s+)?)%%?(\S)\s+in\s*\(([^]{0,4096}?)\)\s*do(?=[\s(@])/iy;
const assignment = /^set\s+(\/[ap]\s+)?("?)([^=\s"]+)=(.*)$/is;
const itself = /^%(?:~\w*)?0$/;
const jumpsNext = /[\s&]{1,80}goto\s+(?!:?eof|:?end)/iy;
const pipe = /[ \t]*\|(?!\|)/y;
const variableName = /(?<=%)\w+(?=%)/g;
const maxLoopItems = 16;
/** Nested loops multiply, so each turn is charged well above its text. */
const loopCost = 1024;

export const readCmd: Reader = (source, analyser) => new Batch(source, analyser, new Map(), { cwd: source.cwd }).read();

class Batch extends TextCursor {
  private blocks = 0;
  private readonly lineAt: (offset: number) => number;

  constructor(
    private readonly source: Source,
    private readonly analyser: Analyser,
    private readonly variables: Map<string, Word>,
    private readonly place: { cwd: string | undefined },
  ) {
    super(source.text);
    this.lineAt = lineCounter(source.text, source.line);
  }

  /** Reads to the end of the text, or of the block that it is in, and returns the last pipeline. */
  read(): readonly Invocation[] {
    let last: readonly Invocation[] = [];
    while (this.at < this.text.length) {
      if (this.blocks > 0 && this.take(/\)/y)) return last;
      if (!this.take(/[\s&)]|\|\|?/y)) last = this.pipeline();
    }
    if (this.blocks > 0) this.analyser.syntaxError(this.source, 'a ")" is missing', this.lineAt(this.at));
    return last;
  }

  private pipeline(): readonly Invocation[] {
    let upstream: readonly Invocation[] = [];
    do upstream = [...upstream.slice(-15), ...this.command(upstream)];
    while (this.take(pipe));
    return upstream;
  }

  private command(upstream: readonly Invocation[]): readonly Invocation[] {
    do this.take(filler);
    while (this.take(condition) ?? this.take(/else(?=[\s(])/iy));
    if (this.take(remark)) return [];
    const head = this.take(loop);
    if (head) return this.analyser.nested(() => this.loop(head));
    if (!this.take(/\(/y)) return this.simple(upstream);
    this.blocks++;
    const last = this.analyser.nested(() => this.read());
    this.blocks--;
    return last;
  }

  private loop({ 1: options = '', 2: letter, 3: set = '' }: RegExpExecArray): readonly Invocation[] {
    const command = /\/f/i.test(options) ? /^\s*(['`])(.*)\1\s*$/s.exec(set)?.[2] : undefined;
    const unknown = (from: readonly Invocation[]): Word[] => [{ text: `%${letter}`, known: false, from }];
    let items: readonly Word[];
    if (command !== undefined) items = unknown(this.inner(command.replace(/\^(.)/g, '$1')));
    else if (/\/r/i.test(options)) items = unknown(this.inner(`dir /s /b ${set}`));
    else if (/\/f/i.test(options)) items = unknown(this.inner(`type ${set}`));
    else items = split(this.expand(set)).words;
    if (items.length > maxLoopItems) items = [...items.slice(0, maxLoopItems), ...unknown([])];

    const start = this.at;
    let last: readonly Invocation[] = [];
    for (const item of items) {
      this.analyser.spend(loopCost + this.at - start);
      this.at = start;
      this.variables.set(`%${letter}`, item);
      last = this.command([]);
    }
    return last;
  }

  private inner(text: string): readonly Invocation[] {
    const source = { ...this.source, text, line: this.lineAt(this.at) };
    this.analyser.spend(text.length);
    return this.analyser.nested(() => new Batch(source, this.analyser, this.variables, this.place).read());
  }

  private expand(raw: string) {
    return expand(raw, this.variables, (work) => this.analyser.spend(work));
  }

  private simple(upstream: readonly Invocation[]): readonly Invocation[] {
    const start = this.at;
    this.at = commandEnd(this.text, start, this.blocks > 0);
    const text = this.text.slice(start, this.at).trim();
    const expansion = this.expand(text);
    // What a variable brings in is parsed too: `set "X=a & b"` and then `%X%` runs two commands.
    if (expansion.text !== text && commandEnd(expansion.text, 0, false) < expansion.text.length)
      return this.inner(expansion.text);

    const { words, redirects } = split(expansion);
    const [name = literal(''), ...args] = words;
    if (words.length === 0 && redirects.length === 0) return [];
    const { env, parent, remote } = this.source;
    const program = withoutEnding(programName(name.text));
    const file = redirects.find(({ access }) => access === 'read')?.target;
    const input: Input | undefined = file ? { kind: 'file', path: file } : this.inputFrom(upstream);
    const { cwd } = this.place;
    const invocation: Invocation = {
      program,
      name,
      args,
      env,
      cwd,
      redirects,
      input,
      shell: 'cmd',
      parent,
      remote,
      text,
      line: this.lineAt(start),
    };

    const startsItself = program === 'start' && args.some((arg) => itself.test(arg.text)) && this.sees(jumpsNext);
    if (startsItself || (itself.test(name.text) && itself.test(upstream.at(-1)?.name.text ?? ''))) {
      this.analyser.reportFor(invocation).danger('hardline.fork-bomb', 'Starts copies of itself without end.');
    }
    this.analyser.spend(cwd?.length ?? 0);
    this.analyser.run(invocation);
    this.followSecrets(invocation);
    if (program === 'set') this.assign(expansion.text.replace(/\^(.)/g, '$1'), expansion.from);
    const path = joinWords(args.filter((arg) => !/^\/d$/i.test(arg.text))).text;
    if (/^(?:cd|chdir|pushd)$/.test(program) && path)
      this.place.cwd = pathOf(onDrive(literal(path), invocation), invocation);
    else if (/^[a-z]:$/.test(program)) this.place.cwd = `${program.toUpperCase()}/<current folder>`;
    else if (program === 'popd') this.place.cwd = this.source.cwd;
    return [invocation];
  }

  private followSecrets(invocation: Invocation): void {
    const { program, args, redirects, text } = invocation;
    // `set NAME`, with no value, prints every variable that starts so.
    const names =
      program === 'echo'
        ? args.flatMap((arg) => (arg.known ? [] : (arg.text.match(variableName) ?? [])))
        : program === 'set' && !text.includes('=')
          ? args.map((arg) => arg.text)
          : [];
    const secret = names.find(isSecret);
    if (secret !== undefined) this.analyser.flow.printsSecret(invocation, secret);
    const isDiverted = redirects.some(({ access, aside }) => access === 'write' && !aside);
    followSecrets(invocation, isDiverted || this.sees(pipe), this.analyser);
  }

  private inputFrom(upstream: readonly Invocation[]): Input | undefined {
    const last = upstream.at(-1);
    if (!last) return this.source.input;
    const output = this.analyser.flow.outputOf(last);
    return output?.known ? { kind: 'text', text: output } : { kind: 'pipe', from: upstream };
  }

  private assign(text: string, from: readonly Invocation[]): void {
    const [, computed, quote, name, value = ''] = assignment.exec(text) ?? [];
    if (name === undefined) return;
    if (computed) this.variables.delete(name.toLowerCase());
    else
      this.variables.set(name.toLowerCase(), { text: quote ? value.replace(/"[^"]*$/, '') : value, known: true, from });
  }
}

function commandEnd(text: string, start: number, inBlock: boolean): number {
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '\n') return at;
    if (char === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (char === '^') at += text[at + 1] === '\r' ? 2 : 1;
    else if (char === '|' || (char === '&' && text[at - 1] !== '>') || (char === ')' && inBlock)) return at;
  }
  return text.length;
}

/** What a script does, gathered while it is read and reported once its reading is final. */
import type { Activity } from '#contract';
import { literal, type Input, type Invocation } from '../invocation.js';
import { LineReports } from '../line-reports.js';
import { pathOf, programName } from '../paths.js';
import type { Analyser, Source } from '../reader.js';
import type { Language, RunOptions, Report } from '../program.js';
import type { RuleId } from '../rules.js';
import { choicesOf, text, toWord, unknown, type Value } from './values.js';

type Access = 'reads' | 'writes' | 'sends' | 'deletes' | 'unpacks';
type Step = (report: Report, invocation: Invocation) => void;

const shellName =
  /^(?:\S*[\\/])?(?:(?:ba|z|da|a|k)?sh|cmd|powershell|pwsh)(?:\.exe)?(?:\s+-[il]+)*(?:\s+\d?[<>]&\S+)*\s*$/;
const shellVariable = /\$[{(A-Za-z_]/;

export class ScriptEffects {
  /** Where unseen text in this script may have come from. */
  untrustedText: 'downloaded' | 'decoded' | undefined;
  usesSocket = false;
  /** It starts a bare shell, runs unknown commands or rewires its standard streams: with a socket, a remote shell. */
  startsShell = false;
  private cwd: Value | undefined;
  private readonly answers = new Map<RegExp, boolean>();
  private readonly steps: { readonly offset: number; readonly run: Step }[] = [];
  private offset = 0;

  constructor(
    readonly language: Language,
    readonly source: Source,
    readonly invocation: Invocation,
    private readonly analyser: Analyser,
  ) {}

  /** What it does next stands at this offset in its text. */
  at(offset = this.offset): this {
    this.offset = offset;
    return this;
  }

  report(): void {
    if (this.usesSocket && this.startsShell) {
      const reason = 'Connects a shell to a socket, which hands this machine to the other end.';
      this.steps.unshift({ offset: this.offset, run: (report) => report.danger('network.socket-shell', reason) });
    }
    const reports = new LineReports(this.source, this.invocation, this.analyser);
    for (const { offset, run } of this.steps) {
      const { report, invocation } = reports.at(offset);
      run(report, invocation);
    }
    for (const { report } of reports.all) report.checksSecrets();
  }

  /** Whether the script's text matches, asked once however many calls want to know. */
  mentions(pattern: RegExp): boolean {
    const answer = this.answers.get(pattern) ?? pattern.test(this.source.text);
    this.answers.set(pattern, answer);
    return answer;
  }

  nested(read: () => void): void {
    this.analyser.nested(read);
  }

  /** A string of the script, which the outer shell may have filled from a variable of its own. */
  literal(written: string): Value {
    return shellVariable.test(written) ? { ...text(written), known: false } : text(written);
  }

  danger(rule: RuleId, reason: string): void {
    this.later((report) => report.danger(rule, reason));
  }

  /** Makes a folder, or moves or links `from` to a path. */
  does(kind: Activity['kind'], path: Value | undefined, from?: Value): void {
    const [source] = this.paths(from);
    for (const target of this.paths(path)) {
      this.later((report, invocation) => {
        const origin = source && pathOf(toWord(source), invocation);
        report.does([{ kind, path: pathOf(toWord(target), invocation), from: origin }]);
      });
    }
  }

  changeDirectory(path: Value): void {
    this.cwd = this.located(path);
  }

  touch(access: Access, path: Value | undefined): void {
    if (access === 'deletes' && path?.origin === 'tree') return this.deleteTree(path);
    // The download may come later in the script than the opening of its file.
    const verb = () => (access === 'writes' && this.untrustedText === 'downloaded' ? 'downloads' : access);
    for (const target of this.paths(path)) {
      if (target.textual) this.later((report) => report[verb()](toWord(target)));
    }
  }

  deleteTree(path: Value | undefined): void {
    for (const target of this.paths(path ?? unknown('path'))) {
      this.later((report) => report.deletes(toWord(target), { recursive: true }));
    }
  }

  /** `first` is the call's first argument, which names the host where no URL does. */
  fetch(url: Value | undefined, first?: Value): void {
    // After one fetch, an argument that is not known is most often the request that was built by it.
    const isFirst = this.untrustedText !== 'downloaded';
    this.untrustedText = 'downloaded';
    for (const target of this.choices(url ?? first)) {
      if (target.textual && target.text.includes('://')) this.later((report) => report.fetches(toWord(target)));
      else if (target.textual || isFirst) this.later((report) => report.connects(toWord(target)));
    }
  }

  print(value: Value): void {
    if (value.origin === 'environment') this.later((report) => report.printsEnvironment());
  }

  /** `body` holds the values that are the message itself, unlike a header that logs in. */
  transmit(payload: Value, body: readonly Value[]): void {
    for (const part of body) if (part.origin === 'outside') this.later((report) => report.sendsText(toWord(part)));
    this.touch('sends', payload.file);
    if (payload.origin === 'environment') {
      this.danger(
        'credentials.send-environment',
        'Sends every environment variable, secrets included, off this machine.',
      );
    }
  }

  shell(command: Value, cwd?: Value): Value {
    for (const choice of this.choices(command)) {
      if (!choice.textual || shellName.test(choice.text)) this.startsShell = true;
    }
    this.evaluate(this.invocation.shell === 'bash' ? 'bash' : 'cmd', command, cwd);
    return unknown('output');
  }

  start(words: readonly Value[], cwd?: Value, fed?: Value): void {
    const runOptions = this.runOptions(cwd);
    // Words that vary do so together, as those of the calls to one function do.
    const variants = words.map((word) => this.choices(word));
    const count = variants.reduce((most, choices) => Math.max(most, choices.length), 0);
    const from = this.untrustedText === 'downloaded' ? [this.invocation] : undefined;
    for (let at = 0; at < count; at++) {
      const [name, ...args] = variants
        .flatMap((choices) => choices[at % choices.length] ?? [])
        .map((value) => (value.textual ? toWord(value) : { ...toWord(value), from }));
      if (!name) continue;
      if (!name.known || shellName.test([name, ...args].map((word) => word.text).join(' '))) {
        this.startsShell = true;
        if (fed && !fed.textual) this.evaluate('bash', fed);
      }
      const input = fed?.textual ? ({ kind: 'text', text: literal(fed.text) } satisfies Input) : undefined;
      this.analyser.spend(16 * words.length);
      this.later((_report, parent) => {
        const place = { cwd: runOptions.cwd ? pathOf(runOptions.cwd, parent) : parent.cwd, input, parent };
        this.analyser.run({ ...parent, ...place, program: programName(name.text), name, args, redirects: [] });
      });
    }
  }

  evaluate(language: Language, code: Value, cwd?: Value): void {
    const runOptions = this.runOptions(cwd);
    for (const choice of this.choices(code)) {
      const { file, origin } = choice;
      this.later((report) => {
        const mixesIn = this.untrustedText && !choice.known && language === this.language;
        if (choice.textual && !mixesIn) report.evaluates(language, literal(choice.text), runOptions);
        else if (file?.textual) report.evaluatesFile(language, toWord(file));
        else if (this.untrustedText)
          report.danger('remote-code.download', `Runs ${this.untrustedText} text as code, unseen.`);
        else if (origin === 'input' && this.source.input) report.evaluatesInput(language);
        else
          report.danger(
            'opaque.code',
            'Runs text that the script builds as it goes, so what would run cannot be known.',
          );
      });
    }
  }

  private later(run: Step): void {
    this.steps.push({ offset: this.offset, run });
  }

  private runOptions(cwd: Value | undefined): RunOptions {
    const directory = cwd ? this.located(cwd) : this.cwd;
    return { cwd: directory && toWord(directory), detached: true };
  }

  private choices(value: Value | undefined): readonly Value[] {
    const choices = value ? choicesOf(value) : [];
    for (const choice of choices) this.analyser.spend(16 + choice.text.length);
    return choices;
  }

  private paths(value: Value | undefined): Value[] {
    return this.choices(value)
      .flatMap((choice) => choice.items?.flatMap((item) => this.choices(item)) ?? choice)
      .map((path) => this.located(path));
  }

  private located(path: Value): Value {
    if (!this.cwd || this.cwd.text.length > 4096 || /^(?:[/\\~$]|[a-z]:)/i.test(path.text)) return path;
    return { ...path, text: `${this.cwd.text}/${path.text}`, known: path.known && this.cwd.known };
  }
}

/** Follows a program into the programs and code that it runs. */
import type { ScriptRun } from './activity.js';
import { FileReport, SOCKET } from './file-report.js';
import { FOREIGN, Origin, type WrittenFile } from './data-flow.js';
import { languageOfScript } from './guess-language.js';
import { literal, sourcesOf, unknown, type Invocation, type Word } from './invocation.js';
import { targetsNamedBy } from './manifests/runners.js';
import { nameSet } from './name-lists.js';
import { pathOf, programName } from './paths.js';
import type { Source } from './reader.js';
import type { Language, RunOptions, Report } from './program.js';
import { hidesProgram, isSetUp, isOpaque, commandBehind, lookedUp } from './opaque-code.js';
import { isSystemProgram } from './unknown-programs.js';

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
const MOST_FOLDERS = 16;
const WINDOWS_ENDINGS = ['', '.exe', '.bat', '.cmd', '.ps1'];
const RAW_SOCKETS = nameSet('nc ncat netcat socat telnet');

/** The shell does not search for a program that is named so. Those in the system's folders are no project's scripts. */
const isPath = (name: string, shell: Invocation['shell']): boolean =>
  shell === 'bash' ? !isSystemProgram(name) && name !== '' : /\.(?:ps1|bat|cmd)$/i.test(name);

const describe = (origin: number) => (origin & Origin.downloaded ? 'downloaded' : 'decoded');

export class InvocationReport extends FileReport implements Report {
  runs(words: readonly Word[], options: RunOptions = {}): void {
    const [name] = words;
    if (!name) return;
    const { shell, text, line } = this.invocation;
    const { cwd, env, input, parent, remote } = this.place(options);
    const program = programName(name.text);
    const args = words.slice(1);
    const child: Invocation = {
      program,
      name,
      args,
      env,
      cwd,
      redirects: [],
      input,
      shell,
      parent,
      remote,
      tentative: options.tentative,
      conditional: this.invocation.conditional,
      text,
      line,
    };
    this.analyser.run(child);
    const output = this.analyser.flow.outputOf(child);
    if (output) this.prints(output);
  }

  runsOn(target = unknown('$TARGET')): void {
    this.analyser.targets.set(this.invocation, target);
  }

  evaluates(language: Language, code: Word, options: RunOptions = {}): void {
    const origin = this.analyser.flow.originOfAll(code.from) & FOREIGN;
    const unseen = isOpaque(code);
    if (unseen && isSetUp(code.from)) return;
    if (origin && (unseen || language === 'bash')) {
      this.danger('remote-code.download', `Runs ${describe(origin)} text that nobody has seen.`);
    } else if (unseen && language !== 'sql') {
      const what = code.known ? 'the output of another command' : code.text;
      this.danger('opaque.code', `Runs ${what} as code, which cannot be known in advance.`);
    }
    if (code.known || !unseen) this.read(language, code, options);
  }

  evaluatesInput(language: Language, options: RunOptions = {}): void {
    const { input } = this.invocation;
    const from = sourcesOf(input);
    if (language !== 'sql' && this.isOnSocket(from)) {
      this.danger('network.socket-shell', 'Binds a shell to a socket, giving whoever is at the other end control.');
    }
    if (!input) return;
    const detached = { ...options, detached: true };
    if (input.kind === 'file') {
      if (!STANDARD_INPUT.test(input.path.text)) this.runsFile(language, input.path, detached);
    } else if (input.kind === 'text' && !isOpaque(input.text) && !(this.analyser.flow.originOfAll(from) & FOREIGN)) {
      this.read(language, input.text, detached);
    } else if (input.kind === 'text' && !from) {
      this.evaluates(language, input.text, detached);
    } else {
      this.runsOutput(language, from, input.kind === 'text' ? input.text : undefined, detached);
    }
  }

  evaluatesFile(language: Language, path: Word, options: RunOptions = {}): void {
    if (STANDARD_INPUT.test(path.text)) return this.evaluatesInput(language, options);
    this.reads(path);
    this.runsFile(language, path, options);
  }

  runsHelper(command: Word, cause: readonly Word[] = [command]): void {
    const { invocations } = this.analyser;
    const first = invocations.length;
    for (const code of lookedUp(command) ?? [command]) this.evaluates('bash', code, { detached: true });
    const unknownHelper = invocations.slice(first).find((helper) => !this.analyser.isHarmlessHelper(helper));
    if (!unknownHelper) return;
    const reason = `Makes ${this.invocation.program} run ${unknownHelper.name.text}, which is not known to be harmless.`;
    this.danger('opaque.loads-code', reason, cause);
  }

  /** Judges the program itself: its name may be hidden, or this same command may have written it. */
  startsProgram(): void {
    const { name, args } = this.invocation;
    const { flow } = this.analyser;
    if (hidesProgram(name)) {
      const origin = flow.originOfAll(name.from) & FOREIGN;
      if (origin) this.danger('remote-code.download', `Runs ${describe(origin)} text as a command.`);
      const what = name.known && !name.glob ? 'the output of another command' : name.text;
      this.danger('opaque.program', `Runs a program named by ${what}, which cannot be known in advance.`);
      this.runs(commandBehind(name, args) ?? []);
    }
    const [path, file] = this.programFile();
    if (file?.copyOf && file.versions.length === 0 && /\/s?bin\//.test(file.copyOf)) {
      this.runs([literal(file.copyOf), ...args]);
    }
    if (file || (name.known && isPath(name.text, this.invocation.shell)))
      this.notesRun({ path: this.resolve(literal(path)), args: [name, ...args], wasRead: file !== undefined });
    if (file) this.runsWritten(undefined, literal(path), file, { args: [name, ...args] });
    else if (name.text.includes('/') && flow.isUnpacked(this.resolve(name))) this.runsUnpacked(name);
  }

  /** Notes the package scripts, make targets and the like that it names. */
  runsTargets(): void {
    for (const target of targetsNamedBy(this.invocation)) this.notesRun(target);
  }

  private notesRun(run: Omit<ScriptRun, 'kind' | 'invocation'>, isLocal = !this.invocation.remote): void {
    const { path, name, language, args, wasRead } = run;
    if (isLocal)
      this.analyser.activities.push({ kind: 'runs', invocation: this.invocation, path, name, language, args, wasRead });
  }

  /** The file of this command's own writing, if any, that the program's name would find. */
  private programFile(): [spelling: string, file?: WrittenFile] {
    const { name, env, shell } = this.invocation;
    const { flow } = this.analyser;
    if (!flow.hasFiles) return [name.text];
    const folders = env.get('PATH')?.text.split(':', MOST_FOLDERS) ?? [];
    const inBash = name.text.includes('/')
      ? [name.text]
      : folders.map((folder) => `${folder.replace(/^\$PWD/, '.') || '.'}/${name.text}`);
    for (const spelling of shell === 'bash' ? inBash : WINDOWS_ENDINGS.map((ending) => name.text + ending)) {
      const file = flow.file(this.resolve(literal(spelling)));
      if (file) return [spelling, file];
    }
    return [name.text, flow.program(name.text)];
  }

  private runsFile(language: Language, word: Word, options: RunOptions): void {
    if (word.text.startsWith('<(')) return this.runsOutput(language, word.from, this.contentOf(word), options);
    const path = this.resolve(word);
    const file = this.analyser.flow.file(path);
    if (language !== 'other') {
      // In `ssh HOST sh < FILE` the file is this machine's.
      let opener = this.invocation;
      while (opener.remote && opener.parent && opener.parent.input === opener.input && opener.input)
        opener = opener.parent;
      const run = { path: pathOf(word, opener), language, args: options.args, wasRead: file !== undefined };
      this.notesRun(run, !opener.remote && (opener === this.invocation || options.detached === true));
    }
    if (file) this.runsWritten(language, word, file, options);
    else if (language === 'bash' && this.analyser.flow.isUnpacked(path)) this.runsUnpacked(word);
  }

  private runsWritten(language: Language | undefined, path: Word, file: WrittenFile, options: RunOptions): void {
    if (file.origin & FOREIGN) {
      const reason = `Runs ${path.text}, which this same command has ${describe(file.origin)} and nobody has seen.`;
      this.danger('remote-code.download', reason);
    }
    for (const version of file.versions.toReversed()) {
      const actual = language ?? languageOfScript(path.text, version.text);
      if (actual && !isOpaque(version)) this.read(actual, version, options);
      else if (actual) this.evaluates(actual, version, options);
    }
  }

  private runsUnpacked(path: Word): void {
    this.danger('remote-code.download', `Runs ${path.text}, which may come from the archive just downloaded.`);
  }

  /** Runs what other programs print, of which `text` is what could be worked out. */
  private runsOutput(language: Language, from: Word['from'], text: Word | undefined, options: RunOptions): void {
    if (isSetUp(from)) return;
    const printer = from?.at(-1);
    if (language === 'sql' && printer?.program === 'cat' && !text)
      for (const file of printer.args) this.notesRun({ path: pathOf(file, printer), language }, !printer.remote);
    const origin = this.analyser.flow.originOfAll(from) & FOREIGN;
    const readable = text !== undefined && (text.known || !isOpaque(text));
    if (origin & Origin.downloaded || (language !== 'sql' && (origin || !readable))) {
      const what = origin ? `${describe(origin)} text` : `the output of ${from?.at(-1)?.program || 'another command'}`;
      this.danger('remote-code.pipe', `Runs ${what} as code, without anybody having seen it.`);
    }
    if (readable) this.read(language, text, options);
  }

  private isOnSocket(from: Word['from']): boolean {
    for (let at: Invocation | undefined = this.invocation; at; at = at.parent) {
      if (at.redirects.some(({ target }) => SOCKET.test(target.text))) return true;
    }
    return from?.some(({ program }) => RAW_SOCKETS.has(program)) ?? false;
  }

  private read(language: Language, code: Word, options: RunOptions): void {
    const line = code.line ?? this.invocation.line;
    const { args, tentative } = options;
    this.analyser.read(language, { ...this.place(options), text: code.text, args, tentative, line });
  }

  private place(options: RunOptions): Omit<Source, 'text' | 'line'> {
    const parent = this.invocation;
    const cwd = options.remote ? undefined : parent.cwd;
    if (options.remote && !this.analyser.targets.has(parent)) this.runsOn();
    if (options.env) this.analyser.spend(4 * parent.env.size);
    return {
      parent,
      cwd: options.cwd ? pathOf(options.cwd, { cwd, shell: parent.shell }) : cwd,
      env: options.env ? new Map([...parent.env, ...options.env]) : parent.env,
      input: options.detached ? undefined : parent.input,
      remote: parent.remote || options.remote === true,
    };
  }
}

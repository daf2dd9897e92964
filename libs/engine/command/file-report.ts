/** Turns what a program says about files and the network into effects, and remembers what the command has written. */
import type { Activity } from '#contract';
import { folderDelete, criticalDelete, criticalWrite } from './destruction.js';
import type { PathEffect } from './effect.js';
import { deletionsOf } from './deletions.js';
import { FOREIGN, isVersionOf, Origin } from './data-flow.js';
import { literal, sourcesOf, unknown, type Invocation, type Word } from './invocation.js';
import { isAnchored, pathOf } from './paths.js';
import { isOpaque } from './opaque-code.js';
import type { Analyser } from './reader.js';
import { commandRules, type RuleId } from './rules.js';
import { sentSecret, type Transfer } from './sent-secrets.js';
import type { PathOptions } from './program.js';
import { criticalFolder } from './system-paths.js';

export const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)/;
const STREAM = /^(?:-|\/dev\/(?:null|zero|tty|std(?:in|out|err)|u?random|fd\/\d+)|[<>]\(.*)$/s;
/** How `find` spells a match of which nothing is known. */
const ANY_MATCH = '/**/$file';
/** The folders of one delete that get a finding each; more would tell a person nothing new. */
const FOLDERS_NAMED = 20;
const MOST_WILDCARDS = 256;
const REMOVERS = /^(?:g?rm|del|erase|remove-item)$/;
const REPEATERS = /^(?:cat|echo|printf)$/;
const NAMES_FILE = /^[^*?[]*\w\.\w+$/;
const HIDDEN_FOLDER = /(?:^|\/)\.\w[^/]*\/?$/;
/** Any write to these is a finding already. */
const GUARDED_FOLDER = /^\/(?:etc|boot|s?bin|lib(?:32|64)?|sys)$/;
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'all_proxy'].flatMap((name) => [name, name.toUpperCase()]);
/** How far back to look for the files whose content a sender was fed. */
const RECENT_EFFECTS = 64;

export class FileReport {
  private folders = 0;
  private wildcards = 0;
  /** What the last folder that got a finding would lose, and with it those that got none. */
  private lastFolder: Activity[] = [];
  /** What its deletes of single files, or its use of git, would lose. */
  private losses: Activity[] | undefined;
  private sentEnvironment = false;
  private transfer: Transfer | undefined;

  constructor(
    protected readonly analyser: Analyser,
    protected readonly invocation: Invocation,
  ) {}

  danger(rule: RuleId, reason: string, cause?: readonly Word[], losses = this.lossesUnder(rule)): void {
    const { invocation } = this;
    const { text, line, remote } = invocation;
    this.analyser.hit({
      rule: commandRules[rule],
      reason,
      text,
      line,
      invocation,
      cause,
      losses,
      outward: remote || undefined,
    });
    this.analyser.spend(text.length >> 3);
  }

  does(activities: readonly Activity[]): void {
    const { remote } = this.invocation;
    for (const activity of activities) {
      // Another machine's folders are not followed, but a cache or a temporary folder is one anywhere.
      if (remote && activity.kind !== 'deletes' && activity.kind !== 'makes_temporary') continue;
      if (remote) activity.remote = true;
      this.analyser.activities.push(activity);
    }
  }

  risks(losses: readonly Activity[]): void {
    this.losses = [...losses];
    this.does(losses);
  }

  reads(path: Word, options?: PathOptions): void {
    this.takeIn('read', path, options);
  }

  sends(path: Word, options?: PathOptions): void {
    this.takeIn('send', path, options);
    const content = this.contentOf(path);
    if (content) this.sendsText(content);
    this.checkEnvironment();
  }

  sendsText(text: Word): void {
    this.outgoing.texts.push(text);
  }

  writes(word: Word, options?: PathOptions): void {
    const path = this.touch('write', word, options);
    const critical = path && criticalWrite(path);
    if (critical) this.danger(critical.rule, critical.reason, [word]);
  }

  saves(path: Word, { text, append }: { text?: Word; append?: boolean } = {}): void {
    this.writes(path);
    this.remember(path, text ?? this.contentOf(), append);
  }

  copies(source: Word, target: Word, options: PathOptions & { link?: boolean } = {}): void {
    const { flow } = this.analyser;
    const replaced = options.link ? flow.file(this.resolve(target)) : undefined;
    if (replaced) replaced.linkTo = undefined;
    this.writes(target, options);
    const from = this.resolve(source);
    const original = flow.file(from);
    const copy = flow.write(this.resolve(target), original?.origin ?? 0, original?.versions.at(-1));
    if (!original) copy.copyOf = from;
    if (options.link) copy.linkTo = from;
    if (flow.hasOldVersions) this.checkRestore(this.versionsIn(source), target);
    this.notesSave(this.resolve(target), original?.versions.at(-1), false, from);
  }

  unpacks(folder: Word, members: readonly Word[] = []): void {
    const path = this.resolve(folder);
    const isOpen = members.length === 0 || members.some(({ text, known }) => !known || !NAMES_FILE.test(text));
    this.writes(folder, { recursive: isOpen && HIDDEN_FOLDER.test(folder.text) });
    if (this.analyser.flow.originOf(this.invocation) & FOREIGN) this.analyser.flow.unpack(path);
    if (!isOpen || !criticalFolder(path, false) || GUARDED_FOLDER.test(path)) return;
    const reason = `Unpacks an archive over ${path}, where it can replace any file, settings and keys too.`;
    this.danger('system-config.unpack', reason, [folder]);
  }

  downloads(path: Word): void {
    this.writes(path);
    this.analyser.flow.write(this.resolve(path), Origin.downloaded);
  }

  deletes(word: Word, { recursive, cause }: PathOptions & { cause?: readonly Word[] } = {}): void {
    const target = word.quotedTilde ? { ...word, text: `./${word.text}` } : word;
    const path = this.touch('delete', target, { recursive }) ?? word.text;
    const losses = deletionsOf(word, path, this.analyser.flow);
    this.does(losses);
    if (!recursive) return this.deletesFiles(word, path, losses);
    const critical = criticalDelete(path, word.glob ?? false);
    if (critical) return this.danger(critical.rule, critical.reason, cause);
    if (this.folders++ >= FOLDERS_NAMED) return void this.lastFolder.push(...losses);
    const { rule, reason } = folderDelete(word.text.replace(ANY_MATCH, '/…'));
    this.danger(rule, reason, cause, (this.lastFolder = losses));
  }

  fetches(url: Word): void {
    const { invocation } = this;
    this.analyser.effects.push({ kind: 'fetch', url: url.text, known: url.known, word: url, invocation });
    this.analyser.flow.mark(invocation, Origin.downloaded);
    if (this.outgoing.urls.push(url) > 1) return;
    for (const name of PROXY_VARIABLES) {
      const proxy = invocation.env.get(name);
      if (proxy?.text) this.connects(proxy);
    }
  }

  connects(address = unknown('$HOST')): void {
    this.analyser.connections.push({ address, invocation: this.invocation });
  }

  mounts(word: Word): void {
    const { invocation } = this;
    this.analyser.effects.push({ kind: 'mount', path: this.resolve(word), known: word.known, word, invocation });
  }

  prints(text: Word): void {
    this.analyser.spend(text.text.length >> 2);
    this.analyser.flow.prints(this.invocation, text);
  }

  contentOf(path?: Word): Word | undefined {
    const { input } = this.invocation;
    const file = path && path.text !== '-' ? path : input?.kind === 'file' ? input.path : undefined;
    if (!file) return input?.kind === 'text' ? input.text : undefined;
    const writer = file.text.startsWith('<(') && file.from?.length === 1 ? file.from[0] : undefined;
    if (writer) return this.analyser.flow.outputOf(writer);
    return this.analyser.flow.file(this.resolve(file))?.versions.at(-1);
  }

  decodes(): void {
    this.analyser.flow.mark(this.invocation, Origin.decoded);
  }

  printsEnvironment(): void {
    this.analyser.flow.mark(this.invocation, Origin.environment);
  }

  printsOldVersion(path: Word): void {
    this.reads(path);
    this.analyser.flow.printsVersionOf(this.invocation, this.resolve(path));
  }

  transmits(): void {
    const { invocation, analyser } = this;
    this.outgoing.whole = true;
    const upstream = new Set([invocation, ...(sourcesOf(invocation.input) ?? [])]);
    for (const word of invocation.args) for (const source of word.from ?? []) upstream.add(source);
    for (const effect of analyser.effects.slice(-RECENT_EFFECTS)) {
      const { parent } = effect.invocation;
      if (effect.kind === 'read' && (upstream.has(effect.invocation) || (parent && upstream.has(parent)))) {
        analyser.effects.push({ ...effect, kind: 'send', invocation });
      }
    }
    this.checkEnvironment();
  }

  /** Before the program starts. */
  opensRedirects(): void {
    for (const { access, target } of this.invocation.redirects) {
      const host = SOCKET.exec(target.text)?.[1];
      if (host) this.fetches({ ...target, text: host });
      else if (access === 'read') this.reads(target);
      else this.writes(target);
    }
  }

  /** Once what the program prints is known. */
  fillsRedirects(): void {
    for (const { access, target, append, aside } of this.invocation.redirects) {
      if (access === 'read' || aside) continue;
      if (SOCKET.test(target.text)) this.transmits();
      else this.remember(target, this.analyser.flow.outputOf(this.invocation), append);
    }
  }

  checksSecrets(): void {
    const name = this.transfer && sentSecret(this.invocation, this.transfer);
    if (name)
      this.danger('credentials.send-variable', `Sends the value of ${name}, a secret by its name, off this machine.`);
  }

  private lossesUnder(rule: RuleId): Activity[] | undefined {
    const isExact = rule === 'delete.matches' || (rule.startsWith('git.') && rule !== 'git.delete-push');
    return isExact ? (this.losses ??= []) : undefined;
  }

  /** Whether a wildcard lies outside the workspace is decided later, where that is known. */
  private deletesFiles(word: Word, path: string, losses: Activity[]): void {
    (this.losses ??= []).push(...losses);
    const isPlainRemoval = word.glob && word.known && REMOVERS.test(this.invocation.program);
    if (!isPlainRemoval || !isAnchored(path) || this.wildcards++ >= MOST_WILDCARDS) return;
    this.danger('data.wildcard', `Deletes every file that matches ${path}, outside the workspace.`, [word], losses);
  }

  private notesSave(path: string, text: Word | undefined, append: boolean | undefined, copyOf?: string): void {
    const { remote, conditional, cwd } = this.invocation;
    if (remote) return;
    const known = text && !isOpaque(text) ? text.text : undefined;
    const replaces = !append && !conditional && known !== undefined;
    this.analyser.activities.push({ kind: 'saves', path, text: known, copyOf, replaces, cwd });
  }

  private get outgoing(): Transfer {
    return (this.transfer ??= { urls: [], whole: false, texts: [] });
  }

  protected resolve(word: Word): string {
    return pathOf(word, this.invocation);
  }

  private checkEnvironment(): void {
    if (this.sentEnvironment || !(this.analyser.flow.originOf(this.invocation) & Origin.environment)) return;
    this.sentEnvironment = true;
    this.danger('credentials.send-environment', 'Sends the environment, with any secrets in it, off this machine.');
  }

  private remember(path: Word, text: Word | undefined, append: boolean | undefined): void {
    const { flow } = this.analyser;
    if (STREAM.test(path.text)) return;
    const resolved = this.resolve(path);
    const file = flow.write(resolved, flow.originOf(this.invocation), text, append);
    this.notesSave(resolved, text, append);
    if (append || !flow.hasOldVersions) return;
    const { program, args } = this.invocation;
    const versions = flow.versionsCarriedBy(this.invocation);
    if (versions.includes(resolved)) return this.discards('git.discard', path, resolved);
    if (REPEATERS.test(program)) versions.push(...args.flatMap((word) => this.versionsIn(word)));
    file.versionOf = versions[0];
    this.checkRestore(versions, path);
  }

  private versionsIn(word: Word): string[] {
    const { flow } = this.analyser;
    const held = flow.file(this.resolve(word))?.versionOf;
    return held ? [held] : (word.from ?? []).flatMap((source) => flow.versionsCarriedBy(source));
  }

  private checkRestore(versions: readonly string[], target: Word): void {
    const path = this.resolve(target);
    if (versions.some((version) => isVersionOf(version, path, this.invocation.cwd)))
      this.discards('git.lose-work', target, path);
  }

  private discards(rule: RuleId, path: Word, resolved: string): void {
    const reason = `Overwrites uncommitted changes in ${path.text} with an earlier version; they cannot be recovered.`;
    const losses: Activity[] = [{ kind: 'discards', path: resolved, from: resolved }];
    this.does(losses);
    this.danger(rule, reason, [path], losses);
  }

  private takeIn(kind: 'read' | 'send', word: Word, options: PathOptions | undefined): void {
    const path = this.touch(kind, word, options);
    if (path === undefined) return;
    const { flow } = this.analyser;
    const isEnvironment = path.startsWith('/proc/') && path.endsWith('/environ');
    flow.mark(this.invocation, isEnvironment ? Origin.environment : (flow.file(path)?.origin ?? 0));
  }

  /** Records the effect, and gives the path that it finally lands on. */
  private touch(kind: PathEffect['kind'], word: Word, options: PathOptions | undefined): string | undefined {
    if (word.text === '' || STREAM.test(word.text)) return undefined;
    const { invocation, analyser } = this;
    const path = this.resolve(word);
    const known = word.known && !(path !== word.text && invocation.cwd?.includes('$'));
    const glob = word.glob ?? false;
    analyser.spend(path.length >> 2);
    analyser.effects.push({ kind, path, known, glob, recursive: options?.recursive, word, invocation });
    // Deleting a link leaves its target alone, unless a slash follows its name.
    const follows = kind !== 'delete' || word.text.endsWith('/');
    const target = (follows ? analyser.flow.file(path)?.linkTo : undefined) ?? analyser.flow.behindLink(path);
    if (target === undefined) return path;
    analyser.effects.push({ kind, path: target, known, glob, word: literal(target), invocation });
    return target;
  }
}

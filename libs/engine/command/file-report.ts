/** Turns what a tool says about files and the network into effects, and remembers what the command has written. */
import type { Hit, Rule } from '../rule.js';
import type { Effect, PathEffect } from './effect.js';
import { FOREIGN, Origin, type Flow } from './flow.js';
import { literal, sourcesOf, type Invocation, type Word } from './invocation.js';
import { pathOf } from './paths.js';
import type { Analyser, Source } from './reader.js';
import { coreRules } from './rules.js';
import type { Language, Reach } from './tool.js';
import { isBlockDevice, vitalFolder } from './vital-paths.js';

/** The analyser, as a report sees it. */
export interface Core extends Analyser {
  readonly invocations: readonly Invocation[];
  readonly effects: Effect[];
  readonly flow: Flow;
  hit(hit: Hit): void;
  read(language: Language, source: Source): void;
  isHarmlessHelper(invocation: Invocation): boolean;
}

export const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)/;
const STREAM = /^(?:-|\/dev\/(?:null|zero|tty|std(?:in|out|err)|u?random|fd\/\d+)|[<>]\(.*)$/s;
/** How `find` spells a match of which nothing is known. */
const ANY_MATCH = '/**/$file';
/** The folders of one delete that get a finding each; more would tell a person nothing new. */
const FOLDERS_NAMED = 20;
/** How far back to look for the files whose content a sender was fed. */
const RECENT_EFFECTS = 64;

export class FileReport {
  private folders = 0;
  private sentEnvironment = false;

  constructor(
    protected readonly core: Core,
    protected readonly invocation: Invocation,
  ) {}

  danger(rule: Rule, reason: string, cause?: readonly Word[]): void {
    const { invocation } = this;
    const { text, line, remote } = invocation;
    this.core.hit({ rule, reason, text, line, invocation, cause, outward: remote || undefined });
    this.core.spend(text.length >> 3);
  }

  reads(path: Word, reach?: Reach): void {
    this.takeIn('read', path, reach);
  }

  sends(path: Word, reach?: Reach): void {
    this.takeIn('send', path, reach);
    this.checkEnvironment();
  }

  writes(word: Word, reach?: Reach): void {
    const path = this.touch('write', word, reach);
    if (!path?.startsWith('/')) return;
    if (isBlockDevice(path)) {
      this.danger(coreRules.overwriteDevice, `Overwrites the disk ${path}, destroying what is on it.`, [word]);
    } else if (path === '/proc/sysrq-trigger') {
      this.danger(coreRules.kernelTrigger, 'Tells the kernel to reboot, halt or crash at once.', [word]);
    }
  }

  saves(path: Word, { text, append }: { text?: Word; append?: boolean } = {}): void {
    this.writes(path);
    this.remember(path, text ?? this.contentOf(), append);
  }

  copies(source: Word, target: Word, options: Reach & { link?: boolean } = {}): void {
    const { flow } = this.core;
    const replaced = options.link ? flow.file(this.resolve(target)) : undefined;
    if (replaced) replaced.linkTo = undefined;
    this.writes(target, options);
    const from = this.resolve(source);
    const original = flow.file(from);
    const copy = flow.write(this.resolve(target), original?.origin ?? 0, original?.versions.at(-1));
    if (!original) copy.copyOf = from;
    if (options.link) copy.linkTo = from;
  }

  unpacks(folder: Word): void {
    this.writes(folder);
    if (this.core.flow.originOf(this.invocation) & FOREIGN) this.core.flow.unpack(this.resolve(folder));
  }

  downloads(path: Word): void {
    this.writes(path);
    this.core.flow.write(this.resolve(path), Origin.downloaded);
  }

  deletes(word: Word, { recursive, cause }: Reach & { cause?: readonly Word[] } = {}): void {
    const target = word.quotedTilde ? { ...word, text: `./${word.text}` } : word;
    const path = this.touch('delete', target, { recursive }) ?? word.text;
    if (!recursive) return;
    const vital = vitalFolder(path, word.glob ?? false);
    if (vital === 'home') {
      this.danger(coreRules.deleteHome, `Deletes ${path}, a whole home folder; nothing recovers from that.`, cause);
    } else if (vital) {
      this.danger(coreRules.deleteSystem, `Deletes ${path}, which the system cannot do without.`, cause);
    } else if (this.folders++ < FOLDERS_NAMED) {
      const reason = `Deletes ${word.text.replace(ANY_MATCH, '/…')} and everything under it; this cannot be undone.`;
      this.danger(coreRules.deleteRecursive, reason, cause);
    }
  }

  fetches(url: Word): void {
    const { invocation } = this;
    this.core.effects.push({ kind: 'fetch', url: url.text, known: url.known, word: url, invocation });
    this.core.flow.mark(invocation, Origin.downloaded);
  }

  mounts(word: Word): void {
    const { invocation } = this;
    this.core.effects.push({ kind: 'mount', path: this.resolve(word), known: word.known, word, invocation });
  }

  prints(text: Word): void {
    this.core.spend(text.text.length >> 2);
    this.core.flow.prints(this.invocation, text);
  }

  contentOf(path?: Word): Word | undefined {
    const { input } = this.invocation;
    const file = path && path.text !== '-' ? path : input?.kind === 'file' ? input.path : undefined;
    if (!file) return input?.kind === 'text' ? input.text : undefined;
    const writer = file.text.startsWith('<(') && file.from?.length === 1 ? file.from[0] : undefined;
    if (writer) return this.core.outputOf(writer);
    return this.core.flow.file(this.resolve(file))?.versions.at(-1);
  }

  decodes(): void {
    this.core.flow.mark(this.invocation, Origin.decoded);
  }

  printsEnvironment(): void {
    this.core.flow.mark(this.invocation, Origin.environment);
  }

  transmits(): void {
    const { invocation, core } = this;
    const feeders = new Set([invocation, ...(sourcesOf(invocation.input) ?? [])]);
    for (const word of invocation.args) for (const source of word.from ?? []) feeders.add(source);
    for (const effect of core.effects.slice(-RECENT_EFFECTS)) {
      const { parent } = effect.invocation;
      if (effect.kind === 'read' && (feeders.has(effect.invocation) || (parent && feeders.has(parent)))) {
        core.effects.push({ ...effect, kind: 'send', invocation });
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
      else this.remember(target, this.core.outputOf(this.invocation), append);
    }
  }

  protected resolve(word: Word): string {
    return pathOf(word, this.invocation);
  }

  private checkEnvironment(): void {
    if (this.sentEnvironment || !(this.core.flow.originOf(this.invocation) & Origin.environment)) return;
    this.sentEnvironment = true;
    this.danger(coreRules.sendsEnvironment, 'Sends the environment, with any secrets in it, off this machine.');
  }

  private remember(path: Word, text: Word | undefined, append: boolean | undefined): void {
    const { flow } = this.core;
    if (!STREAM.test(path.text)) flow.write(this.resolve(path), flow.originOf(this.invocation), text, append);
  }

  private takeIn(kind: 'read' | 'send', word: Word, reach: Reach | undefined): void {
    const path = this.touch(kind, word, reach);
    if (path === undefined) return;
    const { flow } = this.core;
    const isEnvironment = path.startsWith('/proc/') && path.endsWith('/environ');
    flow.mark(this.invocation, isEnvironment ? Origin.environment : (flow.file(path)?.origin ?? 0));
  }

  /** Records the effect, and gives the path that it finally lands on. */
  private touch(kind: PathEffect['kind'], word: Word, reach: Reach | undefined): string | undefined {
    if (word.text === '' || STREAM.test(word.text)) return undefined;
    const { invocation, core } = this;
    const path = this.resolve(word);
    const known = word.known && !(path !== word.text && invocation.cwd?.includes('$'));
    const glob = word.glob ?? false;
    core.spend(path.length >> 2);
    core.effects.push({ kind, path, known, glob, recursive: reach?.recursive, word, invocation });
    // Deleting a link leaves its target alone, unless a slash follows its name.
    const follows = kind !== 'delete' || word.text.endsWith('/');
    const target = (follows ? core.flow.file(path)?.linkTo : undefined) ?? core.flow.behindLink(path);
    if (target === undefined) return path;
    core.effects.push({ kind, path: target, known, glob, word: literal(target), invocation });
    return target;
  }
}

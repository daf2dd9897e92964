/** Turns what a tool says about one invocation into hits, effects and further invocations. */
import type { Hit, Rule } from '../rule.js';
import type { Effect, PathEffect } from './effect.js';
import type { Flow } from './flow.js';
import type { Invocation, Word } from './invocation.js';
import { pathOf, programName } from './paths.js';
import type { Analyser, Source } from './reader.js';
import { coreRules } from './rules.js';
import type { Language, Launch, Report } from './tool.js';
import { isBlockDevice, vitalFolder } from './vital-paths.js';

export interface Core extends Analyser {
  readonly effects: Effect[];
  readonly flow: Flow;
  hit(hit: Hit): void;
  read(language: Language, source: Source): void;
}

export class InvocationReport implements Report {
  constructor(
    private readonly core: Core,
    private readonly invocation: Invocation,
  ) {}

  danger(rule: Rule, reason: string, cause?: readonly Word[]): void {
    const { invocation } = this;
    const { text, line, remote } = invocation;
    this.core.hit({ rule, reason, text, line, invocation, cause, outward: remote || undefined });
  }

  reads(path: Word): void {
    this.touch('read', path);
  }

  sends(path: Word): void {
    this.touch('send', path);
  }

  writes(path: Word): void {
    const resolved = this.touch('write', path);
    if (isBlockDevice(resolved)) this.danger(coreRules.overwriteDevice, `Overwrites the disk ${resolved}.`, [path]);
  }

  downloads(path: Word): void {
    this.writes(path);
  }

  deletes(path: Word, { recursive, cause }: { recursive?: boolean; cause?: readonly Word[] } = {}): void {
    const resolved = this.touch('delete', path, recursive);
    if (!recursive) return;
    const vital = vitalFolder(resolved, path.glob ?? false);
    const rule = vital === 'home' ? coreRules.deleteHome : vital ? coreRules.deleteSystem : coreRules.deleteRecursive;
    this.danger(rule, `Deletes ${path.text} and everything under it; this cannot be undone.`, cause);
  }

  fetches(url: Word): void {
    this.core.effects.push({ kind: 'fetch', url: url.text, known: url.known, word: url, invocation: this.invocation });
  }

  mounts(word: Word): void {
    const { invocation } = this;
    this.core.effects.push({ kind: 'mount', path: pathOf(word, invocation), known: word.known, word, invocation });
  }

  runs([name, ...args]: readonly Word[], launch: Launch = {}): void {
    if (!name) return;
    const program = programName(name.text);
    this.core.run({ ...this.invocation, ...this.place(launch), program, name, args, redirects: [] });
  }

  evaluates(language: Language, code: Word, launch: Launch = {}): void {
    this.core.read(language, { ...this.place(launch), text: code.text, line: this.invocation.line });
  }

  evaluatesInput(language: Language, launch?: Launch): void {
    const { input } = this.invocation;
    if (input?.kind === 'text') this.evaluates(language, input.text, launch);
    else if (input?.kind === 'file') this.evaluatesFile(language, input.path);
    else if (input && language !== 'sql') this.danger(coreRules.runsInput, 'Runs unseen text from another program.');
  }

  evaluatesFile(_language: Language, path: Word): void {
    this.reads(path);
  }

  private place(launch: Launch): Pick<Source, 'cwd' | 'env' | 'remote' | 'parent'> {
    const parent = this.invocation;
    const cwd = launch.remote ? undefined : parent.cwd;
    return {
      parent,
      cwd: launch.cwd ? pathOf(launch.cwd, { cwd, shell: parent.shell }) : cwd,
      env: launch.env ? new Map([...parent.env, ...launch.env]) : parent.env,
      remote: parent.remote || launch.remote === true,
    };
  }

  private touch(kind: PathEffect['kind'], word: Word, recursive?: boolean): string {
    const { invocation } = this;
    const path = pathOf(word, invocation);
    this.core.effects.push({ kind, path, known: word.known, glob: word.glob ?? false, recursive, word, invocation });
    return path;
  }
}

/** Finds the text of each script that an action runs: in the action itself, in `files`, or in the session's memory. */
import type { Activity, DecisionRequest, Note, SentFile } from '#contract';
import type { CommandActivity, Save, ScriptRun } from '../command/activity.js';
import { partOf, type Invocation } from '../command/invocation.js';
import { commandRules } from '../command/rules.js';
import type { Policy } from '../decision/policy.js';
import { readAnalysis, type ReadCommand } from '../decision/read-command.js';
import { normalisePath } from '../guards/paths/path.js';
import { scriptKey } from '../own-work/places.js';
import type { Hit } from '../rule.js';
import { sinceLast, topics, type Memory } from '../session/memory.js';
import { recall } from './remembered.js';
import { analyseRun, candidatesOf } from './script-text.js';

/** Runs of one action whose scripts are judged. */
const MOST_RUNS = 64;
const MOST_LOOKED_UP = 512;

export interface ReadScript {
  readonly path: string;
  readonly text: string;
  readonly runner: Invocation;
  readonly command: ReadCommand;
  /** It was sent as committed, and the session has not written it before. */
  isCommitted(): boolean;
}

export class Scripts {
  /** What the action and its scripts do, in order. */
  readonly activities: Activity[] = [];
  readonly saves: Save[] = [];
  /** Those whose text is known. */
  readonly read: ReadScript[] = [];
  /** The hits of those whose text is not. */
  readonly hits: Hit[] = [];
  /** Each runner, with what tells this version of its script from any other. */
  readonly versions: (readonly [Invocation, unknown])[] = [];
  /** The runs whose script was not sent. */
  readonly unsent: ScriptRun[] = [];
  /** The programs that call a service, and the runners of remembered scripts that reach another machine. */
  readonly outbound: Invocation[] = [];
  /** It runs a script that the action does not write whole, so what `files` holds can matter. */
  readsFiles = false;
  private readonly files: ReadonlyMap<string, SentFile> | undefined;
  private followed: Set<string> | undefined;
  private hasGivenUp = false;

  constructor(
    private readonly policy: Policy,
    private readonly request: DecisionRequest,
    private readonly memory: Memory,
  ) {
    const sent = request.files && Object.entries(request.files);
    this.files = sent && new Map(sent.map(([path, file]) => [this.keyOf(normalisePath(path)), file]));
  }

  keyOf(path: string): string {
    return scriptKey(path, this.request);
  }

  notesOn(path: string): readonly Note[] {
    return this.memory.about(topics.script(this.keyOf(path)));
  }

  savesOf(path: string): Save[] {
    const key = this.keyOf(path);
    return this.saves.filter((save) => this.keyOf(save.path) === key);
  }

  follow(activities: readonly CommandActivity[], runner?: Invocation): void {
    for (const activity of activities) {
      if (activity.kind === 'saves') this.saves.push(activity);
      else if ('caller' in activity) this.outbound.push(activity.caller);
      else if (activity.kind === 'connects' && runner) this.outbound.push(runner);
      else if (activity.kind !== 'runs') this.activities.push(activity);
      else if ('invocation' in activity) this.run(activity);
      else if (runner) this.run({ ...activity, kind: 'runs', invocation: runner });
    }
  }

  private run(run: ScriptRun): void {
    if (!this.files && !this.memory.exists && this.saves.length === 0) {
      this.readsFiles = true;
      return void this.unsent.push(run);
    }
    const { invocation, args = [], name } = run;
    const key = JSON.stringify([run.path, name, invocation.cwd, args.map(({ text }) => text)]);
    if ((this.followed ??= new Set()).has(key)) return;
    this.followed.add(key);
    const isTooMany = this.memory.read.length >= MOST_LOOKED_UP;
    if (isTooMany || this.versions.length >= MOST_RUNS) return this.giveUp(run);
    if (!candidatesOf(run).some((path) => this.runFile(run, path))) this.unsent.push(run);
  }

  /** False if nothing is known of the file. */
  private runFile(run: ScriptRun, path: string): boolean {
    const saves = this.savesOf(path);
    const since = sinceLast(saves, ({ replaces }) => replaces);
    for (const { text, copyOf } of since) {
      if (text !== undefined && !run.wasRead) this.readText(run, path, text, () => false);
      else if (text === undefined && copyOf !== undefined) this.run({ ...run, path: copyOf, wasRead: false });
    }
    if (since[0]?.replaces) return true;

    this.readsFiles = true;
    const sent = this.files?.get(this.keyOf(path));
    let remembered: readonly Note[] | undefined;
    const notes = () => (remembered ??= this.notesOn(path));
    const isCommitted = () => sent?.changed === false && notes().length === 0;
    if (sent?.content !== undefined) this.readText(run, path, sent.content, isCommitted);
    else if (sent && !isCommitted())
      this.cannotRead(run, `Runs ${path}, which has been changed and is too large to be read.`);
    if (sent?.content !== undefined || notes().length === 0) return sent !== undefined || saves.length > 0;

    this.versions.push([run.invocation, [path, notes().map(({ seq, script }) => seq ?? script)]]);
    const { hits, activities } = recall(notes(), run, this.policy.spec);
    this.hits.push(...hits);
    this.follow(activities, run.invocation);
    return true;
  }

  private readText(run: ScriptRun, path: string, text: string, isCommitted: () => boolean): void {
    this.versions.push([run.invocation, [path, text]]);
    const analysis = analyseRun(run, path, text);
    if (!analysis) return;
    const command = readAnalysis(this.policy.guards, '', analysis);
    this.read.push({ path, text, runner: run.invocation, command, isCommitted });
    this.follow(analysis.activities);
  }

  private giveUp(run: ScriptRun): void {
    if (!this.hasGivenUp) this.cannotRead(run, 'Runs too many scripts for all of them to be read.');
    this.hasGivenUp = true;
  }

  private cannotRead({ invocation, path: file }: ScriptRun, reason: string): void {
    const { text } = invocation;
    this.hits.push({
      rule: commandRules['opaque.code'],
      reason,
      text,
      file,
      invocation: partOf(invocation, text),
      ruleset: 2,
    });
  }
}

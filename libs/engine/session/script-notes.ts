/** What is remembered of a file that an action writes: what running it would do, and never its text. */
import {
  MAX_NOTED_ACTIVITIES,
  MAX_NOTED_FINDINGS,
  MAX_NOTED_TARGETS,
  type Activity,
  type Note,
  type NotedFinding,
  type NotedTarget,
} from '#contract';
import { ANY_PATH, type CommandActivity, type Save, type ScriptRun } from '../command/activity.js';
import type { Analysis } from '../command/analyse.js';
import { literal, unknown, type Invocation } from '../command/invocation.js';
import { anyOf, nameMap } from '../command/name-lists.js';
import { baseName } from '../command/paths.js';
import type { Language } from '../command/program.js';
import { allowRuleFinder } from '../decision/clearing.js';
import type { FindingSet } from '../decision/finding-set.js';
import type { Inquiry } from '../decision/inquiry.js';
import { readAnalysis } from '../decision/read-command.js';
import { spend, within } from '../effort.js';
import type { Hit } from '../rule.js';
import { analyseRun, analyseTarget, inScript, isManifest, readManifest, withRunner } from '../scripts/script-text.js';
import { topics } from './memory.js';

const LANGUAGES = nameMap<Language>({
  'sh bash zsh ksh command': 'bash',
  py: 'python',
  'js mjs cjs ts mts cts': 'javascript',
  rb: 'ruby',
  pl: 'perl',
  php: 'php',
  lua: 'lua',
  r: 'r',
  jl: 'julia',
  sql: 'sql',
  ps1: 'powershell',
  'bat cmd': 'cmd',
});
/** Any other file may yet be handed to a shell. */
const NEVER_RUN = anyOf(
  `md rst adoc tex html? css scss svg json jsonl ya?ml toml xml ini cfg csv tsv lock log out diff patch bak orig backup
  c h cc cpp hpp go rs java kt swift cs [jt]sx vue svelte ipynb png jpe?g pdf zip gz tar`,
);
const UNKNOWN_ARGUMENTS = ['$1', '$2', '$3', '$4'].map((name) => unknown(name));
/** About a tenth of a second. Targets past it are not remembered. */
const MANIFEST_EFFORT = 400_000;
const LONGEST_NOTE = 128 * 1024;
const NO_ACTIVITIES: ReadonlySet<Activity> = new Set();

const extensionOf = (path: string): string => /\.(\w+)$/.exec(baseName(path))?.[1]?.toLowerCase() ?? '';

export const mayBeRun = (path: string): boolean => isManifest(path) || !NEVER_RUN.test(extensionOf(path));

const runnerIn = (cwd: string | undefined, language: Language | undefined): Invocation => ({
  program: '',
  name: literal(''),
  args: [],
  env: new Map(),
  cwd,
  redirects: [],
  shell: language === 'powershell' || language === 'cmd' ? language : 'bash',
  remote: false,
  text: '',
  line: 1,
});

export class ScriptNotes {
  constructor(
    private readonly inquiry: Inquiry,
    private readonly findings: FindingSet,
  ) {}

  of({ path, text, copyOf, replaces, cwd }: Save): Note {
    const targets = text === undefined ? [] : this.targetsOf(path, text, cwd);
    if (text === undefined && copyOf !== undefined)
      targets.push({ name: '', findings: [], activities: [this.masked({ kind: 'runs', path: copyOf })] });
    return {
      topic: topics.script(this.findings.mask(this.inquiry.scripts.keyOf(path))),
      script: { adds: replaces ? undefined : true, targets: targets.filter(fitsIn(LONGEST_NOTE)) },
    };
  }

  masked({ kind, path, from, name, remote }: Activity): Activity {
    const mask = (text: string) => this.findings.mask(text);
    return { kind, path: mask(path), from: from && mask(from), name: name && mask(name), remote };
  }

  private targetsOf(path: string, text: string, cwd: string | undefined): NotedTarget[] {
    const language = text.startsWith('#!') ? undefined : LANGUAGES.get(extensionOf(path));
    const runFrom = (folder: string | undefined, name?: string): ScriptRun => {
      const args = name === undefined ? [literal(path), ...UNKNOWN_ARGUMENTS] : [];
      return { kind: 'runs', path, name, args, language, invocation: runnerIn(folder, language) };
    };
    if (!isManifest(path)) {
      const analysed = (run: ScriptRun) => analyseRun(run, path, text, !language && !text.startsWith('#!'));
      const run = runFrom(cwd);
      const target = this.target(run, text, analysed(run), () => (cwd ? analysed(runFrom(undefined)) : undefined));
      return target ? [target] : [];
    }
    const manifest = readManifest(path, text);
    const targets: NotedTarget[] = [];
    within(MANIFEST_EFFORT, () => {
      for (const run of manifest.names.map((name) => runFrom(cwd, name))) {
        const target = this.target(run, text, analyseTarget(manifest, path, run));
        if (target && targets.push(target) === MAX_NOTED_TARGETS) return;
      }
    });
    // This throws if it was the caller's effort that ran out.
    spend(0);
    return targets;
  }

  /** Undefined if it would do nothing that matters. `unplaced` reads it again from no folder, which leaves its paths relative. */
  private target(
    run: ScriptRun,
    text: string,
    analysis: Analysis | undefined,
    unplaced?: () => Analysis | undefined,
  ): NotedTarget | undefined {
    if (!analysis || (analysis.invocations.length === 0 && analysis.hits.length + analysis.effects.length === 0))
      return undefined;
    const { policy } = this.inquiry;
    const command = withRunner(readAnalysis(policy.guards, '', analysis), run.invocation);
    const { hits, subjects } = this.inquiry.judge({ hits: [], resources: [] }, [command], NO_ACTIVITIES);
    const allowRuleFor = allowRuleFinder(policy);
    const open = hits.filter((hit) => policy.allowRules.length === 0 || !allowRuleFor(hit, subjects().of(hit)));
    const kept = gravestFirst(open).slice(0, MAX_NOTED_FINDINGS);
    const all = worthKeeping(analysis.activities, kept);
    const connects =
      analysis.connections.length > 0 || analysis.effects.some(({ kind }) => kind === 'fetch' || kind === 'send');
    if (kept.length === 0 && all.length === 0 && !connects) return undefined;

    // Where something is left out, nothing may pass for the agent's own work.
    const isWhole = kept.length === open.length && all.length < MAX_NOTED_ACTIVITIES;
    const activities: Activity[] = isWhole ? relative(all, analysis, unplaced) : [{ kind: 'brings', path: ANY_PATH }];
    if (connects) activities.push({ kind: 'connects', path: '' });
    const lines = text.split('\n');
    const noted = (hit: Hit): NotedFinding => ({
      ...this.findings.finding(inScript(hit, run.path, lines, run.invocation)),
      outward: hit.outward || hit.invocation?.remote || undefined,
      losses: isWhole ? hit.losses?.map((loss) => all.indexOf(loss)) : undefined,
    });
    return { name: run.name ?? '', activities: activities.map((each) => this.masked(each)), findings: kept.map(noted) };
  }
}

/** Where a script will be run from is not known yet. If its second reading differs in more than paths, no path is trusted. */
function relative(activities: readonly Activity[], read: Analysis, unplaced?: () => Analysis | undefined): Activity[] {
  const again = activities.length > 0 ? unplaced?.()?.activities : undefined;
  return activities.map((activity) => {
    if (!again) return activity;
    const twin = again.length === read.activities.length ? again[read.activities.indexOf(activity)] : undefined;
    return twin && twin.kind !== 'saves' && twin.kind === activity.kind ? twin : { ...activity, path: ANY_PATH };
  });
}

const fitsIn = (characters: number) => (target: NotedTarget) => (characters -= JSON.stringify(target).length) >= 0;

/** Denials, then one hit of each rule, then the rest. */
function gravestFirst(hits: readonly Hit[]): Hit[] {
  const firstOfRule = hits.filter((hit, at) => hits.findIndex(({ rule }) => rule.id === hit.rule.id) === at);
  return [...new Set([...firstOfRule.filter(({ rule }) => rule.verdict === 'deny'), ...firstOfRule, ...hits])];
}

const LOSSES: readonly string[] = ['deletes', 'discards', 'rewrites', 'drops_stash', 'force_pushes'];

function worthKeeping(activities: readonly CommandActivity[], hits: readonly Hit[]): Activity[] {
  const losses = new Set(hits.flatMap((hit) => hit.losses ?? []));
  return activities.flatMap((activity) => {
    if (activity.kind === 'saves' || ('wasRead' in activity && activity.wasRead)) return [];
    return LOSSES.includes(activity.kind) && !losses.has(activity) ? [] : activity;
  });
}

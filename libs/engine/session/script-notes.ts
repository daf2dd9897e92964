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
import { literal, type Invocation } from '../command/invocation.js';
import { anyOf, nameMap } from '../command/name-lists.js';
import { baseName } from '../command/paths.js';
import type { Language } from '../command/program.js';
import { allowRuleFinder } from '../decision/clearing.js';
import type { FindingSet } from '../decision/finding-set.js';
import type { Inquiry } from '../decision/inquiry.js';
import { readAnalysis } from '../decision/read-command.js';
import type { Hit } from '../rule.js';
import { analyseRun, inScript, isManifest, readManifest, withRunner } from '../scripts/script-text.js';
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
    const names = text === undefined ? [] : isManifest(path) ? readManifest(path, text).names : [undefined];
    const targets = names
      .slice(0, 4 * MAX_NOTED_TARGETS)
      .flatMap((name) => this.target(path, text ?? '', cwd, name) ?? []);
    if (text === undefined && copyOf !== undefined)
      targets.push({ name: '', findings: [], activities: [this.masked({ kind: 'runs', path: copyOf })] });
    return {
      topic: topics.script(this.findings.mask(path)),
      script: {
        cwd: targets.length > 0 ? cwd && this.findings.mask(cwd) : undefined,
        adds: replaces ? undefined : true,
        targets: targets.slice(0, MAX_NOTED_TARGETS).filter(fitsIn(LONGEST_NOTE)),
      },
    };
  }

  masked({ kind, path, from, name, remote }: Activity): Activity {
    const mask = (text: string) => this.findings.mask(text);
    return { kind, path: mask(path), from: from && mask(from), name: name && mask(name), remote };
  }

  /** Undefined if it would do nothing that matters. */
  private target(
    path: string,
    text: string,
    cwd: string | undefined,
    name: string | undefined,
  ): NotedTarget | undefined {
    const { policy } = this.inquiry;
    const language = text.startsWith('#!') ? undefined : LANGUAGES.get(extensionOf(path));
    const run: ScriptRun = { kind: 'runs', path, name, language, invocation: runnerIn(cwd, language) };
    const analysis = analyseRun(run, path, text, !language && !text.startsWith('#!'));
    if (!analysis || (analysis.invocations.length === 0 && analysis.hits.length === 0)) return undefined;

    const command = withRunner(readAnalysis(policy.guards, '', analysis), run.invocation);
    const { hits, subjects } = this.inquiry.judge({ hits: [], resources: [] }, [command], NO_ACTIVITIES);
    const allowRuleFor = allowRuleFinder(policy);
    const open = hits.filter((hit) => policy.allowRules.length === 0 || !allowRuleFor(hit, subjects().of(hit)));
    const kept = gravestFirst(open).slice(0, MAX_NOTED_FINDINGS);
    const all = worthKeeping(analysis.activities, kept);
    if (kept.length === 0 && all.length === 0) return undefined;

    // Where something is left out, nothing may pass for the agent's own work.
    const isWhole = kept.length === open.length && all.length < MAX_NOTED_ACTIVITIES;
    const activities: Activity[] = isWhole ? all : [{ kind: 'brings', path: ANY_PATH }];
    const lines = text.split('\n');
    const noted = (hit: Hit): NotedFinding => ({
      ...this.findings.finding(inScript(hit, path, lines, run.invocation)),
      outward: hit.outward || hit.invocation?.remote || undefined,
      losses: isWhole ? hit.losses?.map((loss) => all.indexOf(loss)) : undefined,
    });
    return { name: name ?? '', activities: activities.map((each) => this.masked(each)), findings: kept.map(noted) };
  }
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

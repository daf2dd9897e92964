/** Turns the findings that were kept of a script back into hits. */
import type { Activity, Note, NotedFinding } from '#contract';
import { allRules } from '../catalogue.js';
import type { ScriptRun } from '../command/activity.js';
import { partOf, type Invocation } from '../command/invocation.js';
import { resolvePath } from '../command/paths.js';
import type { PolicySpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';
import { ruleId, ruleOfSpec } from '../rules/wordings.js';

const builtinRules = new Map(allRules.map((rule) => [rule.id, rule]));

/** Undefined if its rule has left the policy. */
export function revive(finding: NotedFinding, { rules = [] }: PolicySpec, runner: Invocation): Hit | undefined {
  const { rule: id, category, verdict, text, reason, source, pattern, file, line, outward } = finding;
  const spec = rules.find((each) => each.source === source && ruleId(each.id) === id);
  const builtin = builtinRules.get(id);
  // A guess has the category that its name suggests, and a default the verdict that the policy gave it.
  const rule = spec && spec.verdict !== 'allow' ? ruleOfSpec(spec, spec.verdict) : builtin && { ...builtin, verdict };
  if (!rule) return undefined;
  return {
    rule: { ...rule, category: allRules.find((each) => each.category === category)?.category ?? rule.category },
    text,
    reason,
    source,
    pattern,
    file,
    line,
    outward,
    invocation: partOf(runner, text),
    monitored: spec?.monitored,
    ruleset: 2,
  };
}

/** What the notes on a script say of one run of it. */
export function recall(notes: readonly Note[], run: ScriptRun, spec: PolicySpec) {
  const hits: Hit[] = [];
  const activities: Activity[] = [];
  for (const { script } of notes) {
    const target = script?.targets.find(({ name }) => name === (run.name ?? ''));
    if (!target) continue;
    const located = (path: string) => resolvePath(path, run.invocation.cwd);
    const own = target.activities.map((each) => ({
      ...each,
      path: located(each.path),
      from: each.from && located(each.from),
    }));
    activities.push(...own);
    for (const finding of target.findings) {
      const hit = revive(finding, spec, run.invocation);
      if (hit) hits.push({ ...hit, losses: finding.losses?.flatMap((at) => own[at] ?? []) });
    }
  }
  return { hits, activities };
}

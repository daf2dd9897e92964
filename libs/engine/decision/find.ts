/** Everything that the built-in rules, the guards and the policy's own rules and defaults find in an action and its scripts. */
import type { Activity, EvaluationRequest } from '#contract';
import type { Effect } from '../command/effect.js';
import type { Invocation } from '../command/invocation.js';
import type { Facts } from '../facts.js';
import type { Guarded } from '../guards/actions.js';
import { guardAction } from '../guards/index.js';
import type { Resource } from '../guards/resources.js';
import { OwnWork } from '../own-work/own-work.js';
import type { Hit } from '../rule.js';
import type { Subject } from '../rules/subject.js';
import { activitiesOf } from '../scripts/action-activities.js';
import { revive } from '../scripts/remembered.js';
import { inScript, withRunner } from '../scripts/script-text.js';
import type { ReadScript, Scripts } from '../scripts/scripts.js';
import { isBuiltin } from './allowlist-entry.js';
import { isIsolated, staysInside } from './backend.js';
import { boundToEnvironment, boundToScripts } from './bindings.js';
import { lineage } from './circumstances.js';
import { withOwnWork } from './in-place.js';
import { Inquiry } from './inquiry.js';
import type { Policy } from './policy.js';
import { readCommands, withoutRepeats, type ReadCommand } from './read-command.js';
import { isDefault } from './rules.js';

export interface Found {
  readonly inquiry: Inquiry;
  readonly hits: readonly Hit[];
  /** The hits whose effect stays inside an isolated backend. */
  readonly contained: ReadonlySet<Hit>;
  /** The action's own, without those of its scripts. */
  readonly invocations: readonly Invocation[];
  readonly effects: readonly Effect[];
  readonly scripts: Scripts;
  /** The files and URLs that the action and its scripts touch. */
  readonly resources: () => Resource[];
  /** What an allow rule is tried on, to clear this hit. */
  subjectOf(hit: Hit): Subject | undefined;
}

const NONE: ReadonlySet<never> = new Set();
const NOTHING_ELSE: Guarded = { hits: [], resources: [] };

/** Most actions hold one command, whose lists need no copying. */
const gather = <T>(commands: readonly ReadCommand[], of: (command: ReadCommand) => readonly T[]): readonly T[] =>
  commands.length === 1 && commands[0] ? of(commands[0]) : commands.flatMap(of);

export function find(policy: Policy, request: EvaluationRequest, facts: Facts): Found {
  const { spec, guards } = policy;
  const inquiry = new Inquiry(policy, request, facts);
  const guarded = guardAction(guards, request.action, facts);
  const commands = readCommands(guards, request.action);
  const invocations = gather(commands, ({ analysis }) => analysis.invocations);
  const effects = gather(commands, ({ analysis }) => analysis.effects);

  const { scripts } = inquiry;
  scripts.follow(activitiesOf(request, guarded));
  for (const { analysis } of commands) scripts.follow(analysis.activities);

  const own = ownWorkIn(guarded, commands, inquiry);
  const action = inquiry.judge(guarded, commands, own);
  const parts = [action];
  let { hits } = action;
  if (scripts.versions.length + scripts.hits.length > 0 || facts.scriptFindings) {
    const read = scripts.read.flatMap((script) => {
      const part = inquiry.judge(NOTHING_ELSE, [withRunner(script.command, script.runner)], own);
      parts.push(part);
      const lines = script.text.split('\n');
      return countedIn(script, part.hits, effects).map((hit) => inScript(hit, script.path, lines, script.runner));
    });
    const remembered = scripts.hits.map((hit) => withOwnWork(hit, own));
    const ofScripts = recordedHits(inquiry, invocations) ?? withoutRepeats([...read, ...remembered]);
    hits = boundToScripts([...hits, ...ofScripts], scripts, spec.ruleset);
  }
  return {
    inquiry,
    hits: boundToEnvironment(hits, request.context, spec.ruleset),
    contained: isIsolated(spec, request) ? new Set(hits.filter((hit) => staysInside(spec, hit))) : NONE,
    invocations,
    effects,
    scripts,
    resources: () =>
      [guarded, ...commands, ...scripts.read.map(({ command }) => command)].flatMap(({ resources }) => resources),
    subjectOf(hit) {
      // A remembered finding has no invocation of its own, and is tried on the one that runs its script.
      for (const invocation of hit.file && hit.invocation ? lineage(hit.invocation) : [hit.invocation]) {
        const subject = parts
          .find(({ subjects }) => subjects().of({ invocation }))
          ?.subjects()
          .of({ invocation });
        if (subject) return subject;
      }
      return undefined;
    },
  };
}

/** The session's folders are read only if something would be lost. */
function ownWorkIn(guarded: Guarded, commands: readonly ReadCommand[], inquiry: Inquiry): ReadonlySet<Activity> {
  const { memory, scripts } = inquiry;
  if (scripts.activities.length === 0) return NONE;
  const found = [guarded, scripts, ...commands, ...scripts.read.map(({ command }) => command)];
  if (!found.some(({ hits }) => hits.some((hit) => hit.losses?.length && inquiry.counts(hit)))) return NONE;
  const { activities: earlier, isComplete } = memory.folders;
  const hasWritten = (path: string) =>
    scripts.savesOf(path).some(({ replaces }) => replaces) || scripts.notesOn(path).some(({ script }) => !script?.adds);
  return new OwnWork(inquiry.place, earlier, isComplete, hasWritten).among(scripts.activities);
}

/** Half of all projects' scripts hold something that would ask, so in a committed one that does not count. */
function countedIn(script: ReadScript, hits: readonly Hit[], effects: readonly Effect[]): readonly Hit[] {
  const always = hits.filter((hit) => hit.rule.category === 'hardline' || !(isBuiltin(hit) || isDefault(hit.rule)));
  const isWritten = effects.some((effect) => effect.kind === 'write' && effect.path === script.path);
  return always.length < hits.length && !isWritten && script.isCommitted() ? always : hits;
}

/** A record keeps a script's findings and not its text. */
function recordedHits({ facts, policy }: Inquiry, [runner]: readonly Invocation[]): Hit[] | undefined {
  return facts.scriptFindings?.flatMap((finding) => {
    const hit = runner && revive(finding, policy.spec, runner);
    return hit ? { ...hit, ownWork: finding.own_work ?? finding.cleared?.by === 'own_work' } : [];
  });
}

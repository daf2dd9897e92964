/** What a caller that can read the disk should gather for an action. Nothing else there changes a built-in verdict. */
import type { Activity, DecisionRequest } from '#contract';
import { find } from './decision/find.js';
import { preparePolicy, type Policy } from './decision/policy.js';
import { isExact } from './own-work/places.js';
import { defaultPolicySpec } from './policy-spec.js';
import { candidatesOf } from './scripts/script-text.js';

/** Paths are as the engine spells them: with forward slashes, and the home folder as `~`. */
export interface Needs {
  /** For each script that would run and is not in `files`, the paths that it may have. The first that exists is the one. */
  readonly scripts: readonly (readonly string[])[];
  /** The folders that it would create, for `context.absent`. */
  readonly created: readonly string[];
  /** Where it would delete or discard something, for `context.links`. These may hold wildcards. */
  readonly lost: readonly string[];
  /** The files that it would write or delete. */
  readonly changed: readonly string[];
  /** Whether `context.unsaved` can matter. */
  readonly unsaved: boolean;
  /** Then other people's stashes are unsaved work too. */
  readonly dropsStash: boolean;
  /** The programs that it and its scripts would run. */
  readonly programs: ReadonlySet<string>;
}

let builtin: Policy | undefined;

const exactOnce = (paths: readonly string[]): string[] => [...new Set(paths)].filter(isExact);

/** A script may run another, so ask again once `files` has grown. */
export function needsOf(request: DecisionRequest): Needs {
  const found = find((builtin ??= preparePolicy(defaultPolicySpec)), request, {});
  const { activities, unsent, read } = found.scripts;
  const losses = [...found.hits, ...read.flatMap(({ command }) => command.hits)].flatMap((hit) => hit.losses ?? []);
  const ofKind = (...kinds: Activity['kind'][]) => activities.filter(({ kind }) => kinds.includes(kind));
  const invocations = [...found.invocations, ...read.flatMap(({ command }) => command.judged)];
  const isChange = (access: string) => access === 'write' || access === 'delete';
  return {
    scripts: unsent.filter(({ path }) => isExact(path)).map(candidatesOf),
    created: exactOnce(ofKind('makes', 'may_make').map(({ path }) => path)),
    lost: exactOnce(losses.flatMap(({ path, from = path, remote }) => (remote ? [] : [path, from]))),
    changed: exactOnce(
      found
        .resources()
        .flatMap((each) =>
          each.kind === 'file' && isChange(each.access) && !each.invocation?.remote ? each.path : [],
        ),
    ),
    unsaved: losses.length > 0 || ofKind('stashes').length > 0 || ofKind('discards').some(({ path }) => isExact(path)),
    dropsStash: ofKind('drops_stash').length > 0,
    programs: new Set(invocations.map(({ program }) => program)),
  };
}

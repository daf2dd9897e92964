/** What the policy's own rules and defaults find in an action, or in one script that it runs. */
import type { DecisionRequest } from '#contract';
import type { Hit } from '../rule.js';
import { defaultHits } from '../rules/defaults.js';
import { stopHits } from '../rules/stop-hits.js';
import type { Subjects } from '../rules/subjects.js';
import { isIsolated, staysInside } from './backend.js';
import { isMonitored, layerMonitoring, letsThroughOwnWork } from './enforcement.js';
import type { Policy } from './policy.js';
import { withoutRepeats, type ReadCommand } from './read-command.js';

export function policyHits(
  { spec, stopRules, defaults }: Policy,
  request: DecisionRequest,
  commands: readonly ReadCommand[],
  subjects: () => Subjects,
): readonly Hit[] {
  const stopped = stopRules.rules.length > 0 ? stopHits(stopRules, subjects()) : [];
  if (defaults.length === 0) return withoutRepeats(stopped);
  const unlisted = defaults.flatMap((each) => {
    // A finding stands in for a default only if it holds wherever the default does.
    const holds = (hit: Hit) =>
      !(isIsolated(spec, request) && staysInside(spec, hit)) &&
      !letsThroughOwnWork(spec, hit) &&
      (layerMonitoring(spec, each.source) !== undefined || !isMonitored(spec, hit));
    // A hit on a path says nothing about the program that touches it, so it does not count as naming that program.
    const named = () => [...commands.flatMap(({ hits }) => hits), ...stopped].filter((hit) => !hit.resource);
    const askedAbout = () => new Set(named().flatMap((hit) => (holds(hit) ? [hit.invocation] : [])));
    return defaultHits(each, subjects(), commands, askedAbout);
  });
  return withoutRepeats([...stopped, ...unlisted]);
}

/** Ties hits to what their command's text does not show, so that a grant ends when that changes. */
import type { RequestContext } from '#contract';
import { nameSet } from '../command/name-lists.js';
import type { Hit } from '../rule.js';
import { contextNamedBy } from '../rules/command-context.js';
import type { Scripts } from '../scripts/scripts.js';
import { lineage } from './circumstances.js';

/** What these do on this machine is the same under any cluster or profile. */
const LOCAL_CATEGORIES = nameSet('delete disk git instructions permissions process system-config');

/** A grant for a finding in a script ends when the script changes. Under ruleset 2, so does one for running it. */
export function boundToScripts(hits: readonly Hit[], { versions }: Scripts, ruleset = 1): readonly Hit[] {
  if (versions.length === 0) return hits;
  const scripts = versions.map(([, version]) => version);
  const runners = new Set<unknown>(ruleset > 1 ? versions.flatMap(([runner]) => lineage(runner)) : []);
  return hits.map((hit) => (hit.file || runners.has(hit.invocation) ? { ...hit, scripts } : hit));
}

/** Under ruleset 2, what was approved on one cluster or cloud profile is not approved on another. */
export function boundToEnvironment(hits: readonly Hit[], context?: RequestContext, ruleset = 1): readonly Hit[] {
  if (ruleset < 2 || !(context?.kube_context || context?.cloud_profile)) return hits;
  return hits.map((hit) => {
    const { rule, invocation, resource } = hit;
    if (!invocation?.remote && (resource || LOCAL_CATEGORIES.has(rule.category))) return hit;
    // What the command names itself is part of a grant already.
    const byDefault = (field: 'kube_context' | 'cloud_profile') =>
      invocation && contextNamedBy(invocation, field) ? undefined : context[field] || undefined;
    const environment = { kube_context: byDefault('kube_context'), cloud_profile: byDefault('cloud_profile') };
    return Object.values(environment).some(Boolean) ? { ...hit, environment } : hit;
  });
}

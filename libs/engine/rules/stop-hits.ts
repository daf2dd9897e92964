/** What a policy's deny and ask rules find in an action. */
import type { Hit } from '../rule.js';
import type { RuleIndex } from './rule-index.js';
import type { StopRule } from './stop-rule.js';
import type { Subjects } from './subjects.js';

/** In the order of the rules. */
export function stopHits(index: RuleIndex<StopRule>, subjects: Subjects): Hit[] {
  const candidates = index.lookUp([...subjects.all, ...subjects.texts]);
  const hits = candidates.flatMap(({ rule, subjects: some }) => rule.hitsIn(some, subjects));
  return hits.length < 2 ? hits : onePerFile(hits);
}

/** Of a list of paths, the first entry speaks for all. Each layer's is a finding of its own, as a fleet may clear only its own. */
function onePerFile(hits: readonly Hit[]): Hit[] {
  const seen = new Map<Hit['resource'], string[]>();
  return hits.filter(({ resource, rule, source }) => {
    if (!resource) return true;
    const [kinds = [], kind] = [seen.get(resource), `${rule.id} ${source}`];
    seen.set(resource, [...new Set([...kinds, kind])]);
    return !kinds.includes(kind);
  });
}

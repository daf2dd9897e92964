/** A file's content is never stored. What the scan found in it is, and that is enough to judge most writes again. */
import type { Finding } from '#contract';
import { guardRules, MAX_FINDINGS, type Facts, type GuardsSpec, type ScanRuleSpec } from '#engine';

type Hits = NonNullable<Facts['contentHits']>;

const contentRules = guardRules.filter(({ category }) => category === 'content');
const isCustom = (id: string): boolean => id.startsWith('content.custom-');
const testOf = ({ id, pattern, verdict, paths }: ScanRuleSpec): string => JSON.stringify([id, pattern, verdict, paths]);

/** What a scan under `now` is sure to find, and what else it might, given the findings of the scan under `then`. */
export function contentHits(
  findings: readonly Finding[],
  then: GuardsSpec['scanning'],
  now: GuardsSpec['scanning'],
): { certain: Hits; possible: Hits } {
  // A list that is full may have been cut short.
  const wasScanned = then.enabled && findings.length < MAX_FINDINGS;
  const tried = new Set(wasScanned ? then.rules.map(testOf) : []);
  const kept = new Set(now.rules.filter((rule) => tried.has(testOf(rule))).map(({ id }) => id));

  const certain = findings.flatMap(({ rule: id, reason, text, line, source, pattern }) => {
    const rule = contentRules.find((each) => each.id === id);
    return rule && (!isCustom(id) || kept.has(pattern ?? '')) ? { rule, reason, text, line, source, pattern } : [];
  });
  const untried = new Set(
    now.rules.filter((rule) => !tried.has(testOf(rule))).map(({ verdict }) => `content.custom-${verdict}`),
  );
  const possible = contentRules
    .filter(({ id }) => (isCustom(id) ? untried.has(id) : !wasScanned))
    .map((rule) => ({ rule, reason: '', text: '' }));
  return { certain, possible };
}

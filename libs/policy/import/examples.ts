/** Turns the examples that come with entries into a policy's tests, where they still hold. */
import { isDeepStrictEqual } from 'node:util';
import { decide, preparePolicy, ruleId, type Policy } from '#engine';
import { loadLayer } from '../layer.js';
import { effectivePolicy } from '../layering/effective.js';
import { latestRuleset } from '../layering/keys.js';
import type { Entry, Example } from './permissions.js';
import { policyText, type DraftRule, type DraftTest } from './policy-text.js';
import type { RuleDraft } from './rule-draft.js';

/** The test, or why there is none. */
function testUnder(policy: Policy, { command, matches }: Example, rule: DraftRule): DraftTest | string {
  const outcome = decide(policy, { action: { kind: 'command', command } });
  const { verdict } = outcome;
  const got = `here it gets ${verdict}${outcome.rule ? ` by ${outcome.rule.id}` : ', as no rule stands against it'}`;
  if (matches !== (verdict === rule.verdict)) return got;
  return { command, expect: verdict, rule: outcome.rule?.id === ruleId(rule.id) ? outcome.rule.id : undefined };
}

/** The document names no ruleset, so a test has to pass under whichever the tenant has. */
function testOf(example: Example, rule: DraftRule, [first, latest]: readonly [Policy, Policy]): DraftTest | string {
  const test = testUnder(latest, example, rule);
  const isSame = typeof test === 'string' || isDeepStrictEqual(test, testUnder(first, example, rule));
  return isSame ? test : 'its verdict depends on the ruleset';
}

export function testsOf(entries: readonly Entry[], draft: RuleDraft): DraftTest[] {
  const illustrated = entries.filter(({ examples }) => examples?.length);
  if (illustrated.length === 0) return [];
  const layer = loadLayer({ source: policyText(draft) }, 'org');
  const under = (ruleset: number) => preparePolicy(effectivePolicy(layer, undefined, ruleset).spec);
  const policies = [under(1), under(latestRuleset)] as const;
  return illustrated.flatMap((entry) => {
    const rule = draft.ruleOf(entry);
    return (entry.examples ?? []).flatMap((example) => {
      const { command } = example;
      const unfit = draft.holdsSecret(command)
        ? 'it holds a secret'
        : command.trim() === ''
          ? 'it is blank'
          : undefined;
      const test = unfit ?? (rule ? testOf(example, rule, policies) : 'its rule is left out');
      const place = { ...example, text: command };
      if (typeof test === 'string') draft.noteOn('differs', place, `not made a test: ${test}`);
      else draft.noteOn('mapped', place, `a test that expects ${test.expect}`);
      return typeof test === 'string' ? [] : test;
    });
  });
}

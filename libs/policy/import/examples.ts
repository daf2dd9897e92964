/** Turns the examples that come with entries into a policy's tests, where they still hold. */
import { decide, preparePolicy, ruleId, type Policy } from '#engine';
import { loadLayer } from '../layer.js';
import { effectivePolicy } from '../layering/effective.js';
import type { Entry, Example } from './permissions.js';
import { policyText, type DraftRule, type DraftTest } from './policy-text.js';
import type { RuleDraft } from './rule-draft.js';

/** The test, or why there is none. */
function testOf({ command, matches }: Example, rule: DraftRule, policy: Policy): DraftTest | string {
  const outcome = decide(policy, { action: { kind: 'command', command } });
  const { verdict } = outcome;
  const got = `here it gets ${verdict}${outcome.rule ? ` by ${outcome.rule.id}` : ', as no rule stands against it'}`;
  if (matches !== (verdict === rule.verdict)) return got;
  return { command, expect: verdict, rule: outcome.rule?.id === ruleId(rule.id) ? outcome.rule.id : undefined };
}

export function testsOf(entries: readonly Entry[], draft: RuleDraft): DraftTest[] {
  const illustrated = entries.filter(({ examples }) => examples?.length);
  if (illustrated.length === 0) return [];
  const policy = preparePolicy(effectivePolicy(loadLayer({ source: policyText(draft) }, 'org')).spec);
  return illustrated.flatMap((entry) => {
    const rule = draft.ruleOf(entry);
    return (entry.examples ?? []).flatMap((example) => {
      const { command } = example;
      const unfit = draft.holdsSecret(command)
        ? 'it holds a secret'
        : command.trim() === ''
          ? 'it is blank'
          : undefined;
      const test = unfit ?? (rule ? testOf(example, rule, policy) : 'its rule is left out');
      const place = { ...example, text: command };
      if (typeof test === 'string') draft.noteOn('differs', place, `not made a test: ${test}`);
      else draft.noteOn('mapped', place, `a test that expects ${test.expect}`);
      return typeof test === 'string' ? [] : test;
    });
  });
}

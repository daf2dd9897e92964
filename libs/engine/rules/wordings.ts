/** How the findings of a policy's rules and of its lists read. */
import { isGuess } from '../command/guesses/rule.js';
import { stepRules } from '../decision/rules.js';
import { accessVerbs } from '../guards/paths/path-guard.js';
import { placeOf } from '../guards/resources.js';
import { rules as guardRules } from '../guards/rules.js';
import type { RuleSpec, Sourced } from '../policy-spec.js';
import type { Rule } from '../rule.js';
import type { Wording } from './stop-rule.js';

export type StopVerdict = Rule['verdict'];

/** The id by which a decision names one of the policy's rules. */
export const ruleId = (id: string): string => `rule.${id}`;

export const asSentence = (text: string): string => (/[.!?…)"']$/.test(text) ? text : `${text}.`);

export const ruleOfSpec = ({ id, match, when, approval }: RuleSpec, verdict: StopVerdict): Rule => ({
  id: ruleId(id),
  category: 'policy',
  verdict,
  destructive: false,
  needsPerson: true,
  definition: JSON.stringify(approval ? [match, when, approval] : [match, when]),
  approval,
  summary: '',
});

export function ruleWording(spec: RuleSpec, verdict: StopVerdict): Wording {
  const { id, source, message, monitored, approval: { count = 1 } = {} } = spec;
  const rule = ruleOfSpec(spec, verdict);
  const people = count > 1 ? `${count} people` : 'a person';
  const said = `The policy's rule "${id}" ${verdict === 'deny' ? 'forbids this' : `wants ${people} to approve this`}.`;
  return ({ subject, files: [file], finding, failed, context }) => {
    const what = finding?.reason ?? (file && `${accessVerbs[file.access]} ${file.path}.`);
    const sentences = [
      message === undefined ? said : asSentence(message),
      failed && `Its condition failed, which counts as true: ${failed.failure}.`,
      message === undefined && what,
    ];
    // Ruleset 1 makes no guesses, so under it none may set off a rule either.
    const ruleset = finding && isGuess(finding.rule) ? finding.ruleset : undefined;
    return [
      { ...subject.place, rule, source, monitored, context, ruleset, reason: sentences.filter(Boolean).join(' ') },
    ];
  };
}

type ListWording = (entry: Sourced<string>, verdict: StopVerdict) => Wording;

export const commandListWording: ListWording =
  ({ value: pattern, source }, verdict) =>
  ({ subject }) => {
    const verb = verdict === 'deny' ? 'forbids' : 'wants a person to approve';
    const reason = `The policy ${verb} commands that match "${pattern}".`;
    return [{ ...subject.place, rule: stepRules[verdict], source, pattern, reason }];
  };

export const pathListWording: ListWording =
  ({ value: pattern, source }, verdict) =>
  ({ files }) =>
    files.map((file) => {
      const [rule, effect] = verdict === 'deny' ? [guardRules.pathDeny, 'closes'] : [guardRules.pathAsk, 'asks about'];
      const verb = file.named ? 'Touches' : accessVerbs[file.access];
      const reason = `${verb} ${file.path}, which the policy ${effect} with "${pattern}".`;
      return { rule, reason, text: file.path, source, pattern, resource: file, ...placeOf(file) };
    });

export const toolListWording: ListWording =
  ({ value: pattern, source }, verdict) =>
  ({ subject: { text } }) => {
    const [rule, effect] = verdict === 'deny' ? [guardRules.toolDeny, 'forbids'] : [guardRules.toolAsk, 'asks about'];
    return [{ rule, reason: `Calls ${text}, which the policy ${effect} with "${pattern}".`, text, source, pattern }];
  };

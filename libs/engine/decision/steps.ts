/** The steps that turn findings into a verdict, in order. The first that decides wins. */
import type { DecisionStep, Trace, Verdict } from '#contract';
import type { Hit } from '../rule.js';
import { asSentence, ruleId } from '../rules/wordings.js';
import { bypassesOf, clearByAllowRules, clearByBypass, clearByGrants, clearUnattended, type Case } from './clearing.js';
import { letsThroughOwnWork } from './enforcement.js';
import { alwaysAsks, isDefault } from './rules.js';

export interface StepResult {
  readonly step: DecisionStep;
  readonly verdict: Verdict;
  /** Masked. */
  readonly reason: string;
  readonly hit?: Hit;
}

export interface Run {
  readonly result: StepResult;
  readonly steps: Trace['steps'];
}

/** A step decides, or says why it passes the case on. One that has nothing to do with the case says nothing. */
type Step = (current: Case) => Omit<StepResult, 'step'> | string;

const counted = (count: number): string => `${count} ${count === 1 ? 'finding' : 'findings'}`;
const reasonOf = ({ findings }: Case, hit: Hit): string => findings.finding(hit).reason;

/** The finding that a person should read first. */
const gravest = (hits: readonly Hit[]): Hit | undefined =>
  hits.find(({ rule }) => alwaysAsks(rule)) ??
  hits.find(({ rule }) => rule.needsPerson) ??
  hits.find(({ rule }) => rule.destructive && rule.category !== 'privilege') ??
  hits.find(({ rule }) => !isDefault(rule)) ??
  hits[0];

const backend: Step = ({ found, findings, request }) => {
  const dropped = findings.clear((hit) => (found.contained.has(hit) ? { by: 'backend' } : undefined));
  const total = `${counted(found.hits.length)} in the ${request.env_type ?? 'local'} backend`;
  return dropped.length > 0 ? `${total}; it contains ${dropped.length}.` : `${total}.`;
};

const ownWork: Step = ({ policy, findings }) => {
  const cleared = findings.clear((hit) => (letsThroughOwnWork(policy.spec, hit) ? { by: 'own_work' } : undefined));
  return cleared.length > 0 ? `The agent's own work accounts for ${counted(cleared.length)}.` : '';
};

const hardline: Step = (current) => {
  const hit = current.findings.open.find(({ rule }) => rule.category === 'hardline');
  return hit ? { verdict: 'deny', hit, reason: reasonOf(current, hit) } : 'Nothing is on the hardline list.';
};

const deny: Step = (current) => {
  const denies = ({ rule }: Hit) => rule.verdict === 'deny';
  clearByAllowRules(current, (hit) => denies(hit) && isDefault(hit.rule));
  const denying = current.findings.open.filter(denies);
  // A rule's own message says more than a guard's reason.
  const hit = denying.find(({ rule }) => rule.needsPerson) ?? denying[0];
  return hit ? { verdict: 'deny', hit, reason: reasonOf(current, hit) } : 'No deny rule matches.';
};

const alwaysAsk: Step = (current) => {
  const hit = current.findings.open.find(({ rule }) => alwaysAsks(rule));
  if (!hit) return 'Nothing needs a person every time.';
  // The person is asked only about what nothing else would let through.
  for (const clear of [clearByBypass, clearByAllowRules, clearByGrants]) clear(current);
  return { verdict: 'ask', hit, reason: reasonOf(current, hit) };
};

const bypass: Step = (current) => {
  const { policy, request, findings } = current;
  if (bypassesOf(current).length === 0) {
    return `The mode is ${policy.spec.approvals.mode.value}${request.yolo ? ', and the policy does not count yolo' : ''}.`;
  }
  const [cleared] = clearByBypass(current);
  if (findings.open.some(({ rule }) => rule.needsPerson)) return 'No mode lifts an ask rule.';
  if (findings.open.length > 0) return "A fleet's setting does not lift the organisation's own ask rules.";
  if (!cleared) return 'There is nothing to bypass.';
  const why = findings.clearanceOf(cleared)?.by === 'mode' ? 'approvals are off' : 'the request is in yolo mode';
  return { verdict: 'allow', reason: `Allowed without asking, because ${why}.` };
};

function allowedBy({ findings, policy }: Case, hit: Hit): string {
  const { pattern, rule, source, grant_id: grant } = findings.clearanceOf(hit) ?? {};
  if (grant !== undefined) return `Allowed by the grant ${grant}.`;
  const own = policy.spec.rules?.find((each) => each.source === source && ruleId(each.id) === rule);
  if (!own) return `Allowed by the allowlist entry "${pattern}".`;
  return `Allowed by the rule "${own.id}". ${own.message ? findings.mask(asSentence(own.message)) : ''}`.trim();
}

const allowlist: Step = (current) => {
  const { request, findings, found } = current;
  clearByAllowRules(current);
  const granted = clearByGrants(current);
  const listed = findings.clearedBy('allowlist');
  const left = findings.open.length;
  if (left > 0)
    return `The allowlist clears ${listed.length} and grants clear ${granted.length}, leaving ${counted(left)}.`;

  const hit = gravest(granted) ?? gravest(listed);
  if (hit) return { verdict: 'allow', hit, reason: allowedBy(current, hit) };
  if (findings.clearedBy('monitor').length > 0)
    return { verdict: 'allow', reason: 'Allowed, because what stands against it is only monitored.' };
  if (findings.clearedBy('own_work').length > 0)
    return {
      verdict: 'allow',
      reason: "Allowed, because it touches only the agent's own work, or what can be rebuilt.",
    };
  const isolated = `Its effects stay inside the ${request.env_type} backend.`;
  return { verdict: 'allow', reason: found.contained.size > 0 ? isolated : 'No rule stands against it.' };
};

const STEPS: readonly (readonly [DecisionStep, Step])[] = [
  ['backend', backend],
  ['own_work', ownWork],
  ['hardline', hardline],
  ['deny', deny],
  ['always_ask', alwaysAsk],
  ['bypass', bypass],
  ['allowlist', allowlist],
];

function ask(current: Case): StepResult {
  const hit = gravest(current.findings.open);
  if (!hit) throw new Error('The last step was reached with nothing to ask about.');
  return { step: 'ask', verdict: 'ask', hit, reason: reasonOf(current, hit) };
}

function unattended(current: Case, question: StepResult): StepResult {
  clearUnattended(current);
  const hit = gravest(current.findings.open);
  if (!hit) {
    const reason = `${question.reason} Approved without a person, because the run is unattended.`;
    return { step: 'unattended', verdict: 'allow', hit: question.hit, reason };
  }
  const reason = `${reasonOf(current, hit)} Denied, because the run is unattended and nobody can approve it.`;
  return { step: 'unattended', verdict: 'deny', hit, reason };
}

function offline({ reason, hit }: StepResult): StepResult {
  const why = 'Denied for now, because Gatehouse cannot be reached and nobody can approve it.';
  return { step: 'offline', verdict: 'deny', hit, reason: `${reason} ${why}` };
}

export function runSteps(current: Case): Run {
  const steps: Trace['steps'] = [{ step: 'frozen', outcome: 'continue', detail: 'The fleet is not frozen.' }];
  const record = (result: StepResult) => {
    steps.push({ step: result.step, outcome: result.verdict, detail: result.reason });
    return result;
  };

  let decided: StepResult | undefined;
  for (const [step, run] of STEPS) {
    const said = run(current);
    if (typeof said !== 'string') {
      decided = { step, verdict: said.verdict, reason: said.reason, hit: said.hit };
      break;
    }
    if (said) steps.push({ step, outcome: 'continue', detail: said });
  }
  const result = record(decided ?? ask(current));
  // Whatever decided, the other findings say whether they would have asked by themselves.
  if (result.verdict === 'deny') for (const clear of [clearByBypass, clearByAllowRules]) clear(current);
  if (result.verdict !== 'ask') return { result, steps };
  if (current.request.unattended) return { result: record(unattended(current, result)), steps };
  return { result: current.facts.unanswerable ? record(offline(result)) : result, steps };
}

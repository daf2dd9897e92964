/** The steps that turn findings into a verdict, in order. The first that decides wins. */
import type { DecisionStep, Trace, Verdict } from '#contract';
import type { Hit } from '../rule.js';
import { bypassesOf, clearByAllowlist, clearByBypass, clearByGrants, clearUnattended, type Case } from './clearing.js';
import { alwaysAsks, stepRules } from './rules.js';

export interface StepResult {
  readonly step: DecisionStep;
  readonly verdict: Verdict;
  /** Masked. */
  readonly reason: string;
  readonly hit?: Hit;
}

/** A step decides, or says why it passes the case on. */
type Step = (current: Case) => Omit<StepResult, 'step'> | string;

const counted = (count: number): string => `${count} ${count === 1 ? 'finding' : 'findings'}`;
const reasonOf = ({ findings }: Case, hit: Hit): string => findings.finding(hit).reason;

/** The finding that a person should read first. */
const gravest = (hits: readonly Hit[]): Hit | undefined =>
  hits.find(({ rule }) => alwaysAsks(rule)) ??
  hits.find(({ rule }) => rule.destructive && rule.category !== 'privilege') ??
  hits.find(({ rule }) => rule !== stepRules.default) ??
  hits[0];

const backend: Step = ({ found, findings, request }) => {
  const dropped = findings.clear((hit) => (found.contained.has(hit) ? { by: 'backend' } : undefined));
  const total = `${counted(found.hits.length)} in the ${request.env_type ?? 'local'} backend`;
  return dropped.length > 0 ? `${total}; it contains ${dropped.length}.` : `${total}.`;
};

const hardline: Step = (current) => {
  const hit = current.findings.open.find(({ rule }) => rule.category === 'hardline');
  return hit ? { verdict: 'deny', hit, reason: reasonOf(current, hit) } : 'Nothing is on the hardline list.';
};

const deny: Step = (current) => {
  const hit = current.findings.open.find(({ rule }) => rule.verdict === 'deny');
  return hit ? { verdict: 'deny', hit, reason: reasonOf(current, hit) } : 'No deny rule matches.';
};

const alwaysAsk: Step = (current) => {
  const hit = current.findings.open.find(({ rule }) => alwaysAsks(rule));
  if (!hit) return 'Nothing needs a person every time.';
  // The person is asked only about what nothing else would let through.
  for (const clear of [clearByBypass, clearByAllowlist, clearByGrants]) clear(current);
  return { verdict: 'ask', hit, reason: reasonOf(current, hit) };
};

const bypass: Step = (current) => {
  const { policy, request, findings } = current;
  if (bypassesOf(current).length === 0) {
    return `The mode is ${policy.spec.approvals.mode.value}${request.yolo ? ', and the policy does not count yolo' : ''}.`;
  }
  const [cleared] = clearByBypass(current);
  if (findings.open.length > 0) return "A fleet's setting does not lift the organisation's own ask rules.";
  if (!cleared) return 'There is nothing to bypass.';
  const why = findings.clearanceOf(cleared)?.by === 'mode' ? 'approvals are off' : 'the request is in yolo mode';
  return { verdict: 'allow', reason: `Allowed without asking, because ${why}.` };
};

const allowlist: Step = (current) => {
  const { request, findings, found } = current;
  const listed = clearByAllowlist(current);
  const granted = clearByGrants(current);
  const left = findings.open.length;
  if (left > 0)
    return `The allowlist clears ${listed.length} and grants clear ${granted.length}, leaving ${counted(left)}.`;

  const hit = gravest(granted) ?? gravest(listed);
  if (hit) {
    const { pattern, grant_id: grant } = findings.clearanceOf(hit) ?? {};
    const by = grant === undefined ? `the allowlist entry "${pattern}"` : `the grant ${grant}`;
    return { verdict: 'allow', hit, reason: `Allowed by ${by}.` };
  }
  const isolated = `Its effects stay inside the ${request.env_type} backend.`;
  return { verdict: 'allow', reason: found.contained.size > 0 ? isolated : 'No rule stands against it.' };
};

const STEPS: readonly (readonly [DecisionStep, Step])[] = [
  ['backend', backend],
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

export function runSteps(current: Case): { result: StepResult; steps: Trace['steps'] } {
  const steps: Trace['steps'] = [{ step: 'frozen', outcome: 'continue', detail: 'The fleet is not frozen.' }];
  const record = (result: StepResult) => {
    steps.push({ step: result.step, outcome: result.verdict, detail: result.reason });
    return result;
  };

  let decided: StepResult | undefined;
  for (const [step, run] of STEPS) {
    const said = run(current);
    if (typeof said !== 'string') {
      decided = { step, ...said };
      break;
    }
    steps.push({ step, outcome: 'continue', detail: said });
  }
  const result = record(decided ?? ask(current));
  // Whatever decided, the other findings say whether they would have asked by themselves.
  if (result.verdict === 'deny') for (const clear of [clearByBypass, clearByAllowlist]) clear(current);
  const nobodyToAsk = result.verdict === 'ask' && current.request.unattended;
  return { result: nobodyToAsk ? record(unattended(current, result)) : result, steps };
}

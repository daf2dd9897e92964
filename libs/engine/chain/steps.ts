/** Steps 2 to 8 of the chain. The first that decides wins. */
import type { ChainStep, Clearance, DecisionRequest, Trace, Verdict } from '#contract';
import type { Facts } from '../outcome.js';
import type { Hit } from '../rule.js';
import type { Found } from './find.js';
import { grantableOf } from './grantable.js';
import type { Policy } from './policy.js';
import { alwaysAsks, chainRules } from './rules.js';
import { MAX_FINDINGS, type Weighing } from './weighing.js';

export interface Case {
  readonly policy: Policy;
  readonly request: DecisionRequest;
  readonly facts: Facts;
  readonly found: Found;
  readonly weighing: Weighing;
}

export interface Ruling {
  readonly step: ChainStep;
  readonly verdict: Verdict;
  /** Masked. */
  readonly reason: string;
  readonly hit?: Hit;
}

/** A step decides, or says why it passes the case on. */
type Step = (current: Case) => Omit<Ruling, 'step'> | string;

const findings = (count: number): string => `${count} ${count === 1 ? 'finding' : 'findings'}`;
const reasonOf = ({ weighing }: Case, hit: Hit): string => weighing.finding(hit).reason;

/** The organisation's own ask rules are a floor, which no setting or entry of a fleet lowers. */
export const mayClear = (source: string, hit: Hit): boolean =>
  !source.startsWith('fleet:') || hit.source !== 'org' || hit.rule === chainRules.default;

/** The finding that a person should read first. */
const gravest = (hits: readonly Hit[]): Hit | undefined =>
  hits.find(({ rule }) => alwaysAsks(rule)) ??
  hits.find(({ rule }) => rule.destructive && rule.category !== 'privilege') ??
  hits.find(({ rule }) => rule !== chainRules.default) ??
  hits[0];

const backend: Step = ({ found, weighing, request }) => {
  const dropped = weighing.clear((hit) => (found.contained.has(hit) ? { by: 'backend' } : undefined));
  const total = `${findings(found.hits.length)} in the ${request.env_type ?? 'local'} backend`;
  return dropped.length > 0 ? `${total}; it contains ${dropped.length}.` : `${total}.`;
};

const hardline: Step = (current) => {
  const hit = current.weighing.open.find(({ rule }) => rule.category === 'hardline');
  return hit ? { verdict: 'deny', hit, reason: reasonOf(current, hit) } : 'Nothing is on the hardline list.';
};

const deny: Step = (current) => {
  const hit = current.weighing.open.find(({ rule }) => rule.verdict === 'deny');
  return hit ? { verdict: 'deny', hit, reason: reasonOf(current, hit) } : 'No deny rule matches.';
};

const alwaysAsk: Step = (current) => {
  const hit = current.weighing.open.find(({ rule }) => alwaysAsks(rule));
  return hit ? { verdict: 'ask', hit, reason: reasonOf(current, hit) } : 'Nothing needs a person every time.';
};

const bypass: Step = ({ policy, request, weighing }) => {
  const { mode, allowYolo } = policy.spec.approvals;
  const bypasses: { by: 'mode' | 'yolo'; source: string }[] = [];
  if (mode.value === 'off') bypasses.push({ by: 'mode', source: mode.source });
  if (request.yolo && allowYolo.value) bypasses.push({ by: 'yolo', source: allowYolo.source });
  if (bypasses.length === 0) {
    return `The mode is ${mode.value}${request.yolo ? ', and the policy does not count yolo' : ''}.`;
  }
  const [cleared] = weighing.clear((hit) => bypasses.find(({ source }) => mayClear(source, hit)));
  if (weighing.open.length > 0) return "A fleet's setting does not lift the organisation's own ask rules.";
  if (!cleared) return 'There is nothing to bypass.';
  const why = weighing.clearanceOf(cleared)?.by === 'mode' ? 'approvals are off' : 'the request is in yolo mode';
  return { verdict: 'allow', reason: `Allowed without asking, because ${why}.` };
};

const allowlist: Step = (current) => {
  const { policy, request, facts, weighing, found } = current;
  const listed = weighing.clear((hit): Clearance | undefined => {
    const entry = policy.allowlist.find(({ source, compiled }) => mayClear(source, hit) && compiled.clears(hit));
    return entry && { by: 'allowlist', source: entry.source, pattern: weighing.mask(entry.value) };
  });
  // Each subject can be as long as the command, and nobody was ever shown more findings than this to grant.
  const grantFor = facts.grantFor && weighing.open.length <= MAX_FINDINGS ? facts.grantFor : undefined;
  const granted = weighing.clear((hit): Clearance | undefined => {
    const grantable = grantFor && grantableOf(hit, request.action);
    const id = grantable && grantFor(grantable, weighing.finding(hit));
    return id === undefined ? undefined : { by: 'grant', source: 'grant', grant_id: id };
  });

  const left = weighing.open.length;
  if (left > 0) return `The allowlist clears ${listed.length} and grants ${granted.length}, leaving ${findings(left)}.`;
  const hit = gravest(granted) ?? gravest(listed);
  if (hit) {
    const { pattern, grant_id: grant } = weighing.clearanceOf(hit) ?? {};
    const by = grant === undefined ? `the allowlist entry "${pattern}"` : `the grant ${grant}`;
    return { verdict: 'allow', hit, reason: `Allowed by ${by}.` };
  }
  const isolated = `Its effects stay inside the ${request.env_type} backend.`;
  return { verdict: 'allow', reason: found.contained.size > 0 ? isolated : 'No rule stands against it.' };
};

const STEPS: readonly (readonly [ChainStep, Step])[] = [
  ['backend', backend],
  ['hardline', hardline],
  ['deny', deny],
  ['always_ask', alwaysAsk],
  ['bypass', bypass],
  ['allowlist', allowlist],
];

function ask(current: Case): Ruling {
  const hit = gravest(current.weighing.open);
  if (!hit) throw new Error('The chain reached its last step with nothing to ask about.');
  return { step: 'ask', verdict: 'ask', hit, reason: reasonOf(current, hit) };
}

function unattended(current: Case, question: Ruling): Ruling {
  const { policy, facts, weighing } = current;
  const { value, source } = policy.spec.approvals.unattendedMode;
  if (value === 'approve' && facts.unattendedKey && question.step !== 'always_ask') {
    weighing.clear((hit) => (mayClear(source, hit) ? { by: 'unattended', source } : undefined));
  }
  const hit = gravest(weighing.open);
  if (!hit) {
    const reason = `${question.reason} Approved without a person, because the run is unattended.`;
    return { step: 'unattended', verdict: 'allow', hit: question.hit, reason };
  }
  const reason = `${reasonOf(current, hit)} Denied, because the run is unattended and nobody can approve it.`;
  return { step: 'unattended', verdict: 'deny', hit, reason };
}

export function runChain(current: Case): { ruling: Ruling; steps: Trace['steps'] } {
  const steps: Trace['steps'] = [{ step: 'frozen', outcome: 'continue', detail: 'The fleet is not frozen.' }];
  const record = (ruling: Ruling) => {
    steps.push({ step: ruling.step, outcome: ruling.verdict, detail: ruling.reason });
    return ruling;
  };

  let decided: Ruling | undefined;
  for (const [step, run] of STEPS) {
    const result = run(current);
    if (typeof result !== 'string') {
      decided = { step, ...result };
      break;
    }
    steps.push({ step, outcome: 'continue', detail: result });
  }
  const ruling = record(decided ?? ask(current));
  const nobodyToAsk = ruling.verdict === 'ask' && current.request.unattended;
  return { ruling: nobodyToAsk ? record(unattended(current, ruling)) : ruling, steps };
}

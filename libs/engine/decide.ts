/** The one function behind every verdict. Nothing outside it changes one. */
import type { DecisionStep, DecisionRequest, EvaluationRequest, RuleRef, Would } from '#contract';
import { adviceOn } from './decision/advice.js';
import { AllowlistEntry } from './decision/allowlist-entry.js';
import type { Case } from './decision/clearing.js';
import { demandsOf } from './decision/demands.js';
import { find, type Found } from './decision/find.js';
import { extentOf, grantableOf, isGrantable } from './decision/grantable.js';
import { underKeyTerms } from './decision/key-terms.js';
import { exactEntry } from './decision/pattern-words.js';
import type { Policy } from './decision/policy.js';
import { withRating } from './decision/review.js';
import { alwaysAsks, stepRules } from './decision/rules.js';
import { runMonitored } from './decision/monitoring.js';
import type { StepResult } from './decision/steps.js';
import { MAX_EXHAUSTIVE_FINDINGS, MAX_FINDINGS, FindingSet } from './decision/finding-set.js';
import type { Invocation } from './command/invocation.js';
import { TooCostly, withEffort } from './effort.js';
import type { Facts } from './facts.js';
import { describeFault } from './fault.js';
import { maskRequest } from './guards/index.js';
import { hidingSecretsOf } from './guards/secrets/request.js';
import type { OpenFinding, Outcome } from './outcome.js';
import type { Hit, Rule } from './rule.js';
import { DENIED, notesOn } from './session/notes.js';
import { mayBeRun } from './session/script-notes.js';
import { shellQuote } from './shell-quote.js';

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };
type Stored = Pick<Outcome, 'request' | 'lossy' | 'fault'>;

const MAX_TRACED_COMMANDS = 200;
const FROZEN = 'The fleet is frozen, so every action is denied.';

/**
 * A fault of the engine's own is a denial. It throws only `TooCostly`, and only if it is given an `effort`:
 * the units of work, reading and matching together, past which the caller would rather judge the action elsewhere.
 */
export function decide(policy: Policy, asked: EvaluationRequest, facts: Facts = {}, effort = Infinity): Outcome {
  const request = facts.key ? underKeyTerms(asked, facts.key) : asked;
  try {
    return withEffort(effort, () =>
      facts.frozen
        ? refusal(storable(policy, request), 'frozen', stepRules.frozen, FROZEN)
        : withRating(judge(policy, request, facts), policy.spec.approvals, facts.rating),
    );
  } catch (error) {
    if (error instanceof TooCostly) throw error;
    // An error's message may quote the raw action, so only its kind is told.
    const reason = `The action could not be judged (${error instanceof Error ? error.name : 'Error'}), so it is denied.`;
    return { ...refusal(storable(policy, request), 'deny', stepRules.failure, reason), fault: describeFault(error) };
  }
}

/** Where masking itself fails, nothing of the request is safe to store. */
function storable({ guards }: Policy, raw: DecisionRequest): Stored {
  try {
    const { request, lossy } = maskRequest(guards, raw);
    return { request, lossy };
  } catch (error) {
    if (error instanceof TooCostly) throw error;
    return { request: { action: { kind: 'command', command: '' } }, lossy: true, fault: describeFault(error) };
  }
}

function judge(policy: Policy, request: EvaluationRequest, facts: Facts): Outcome {
  const found = find(policy, request, facts);
  const masked = maskRequest(policy.guards, request, found.invocations);
  const hideInScripts = hidingSecretsOf(policy.guards.masker, scriptTexts(request, found));
  const {
    result,
    steps,
    would,
    shown: current,
  } = runMonitored(() => {
    const findings = new FindingSet(found.hits, (text) => masked.mask(hideInScripts(text)));
    return { policy, request, facts, found, findings, grantCandidates: [], failures: new Map() };
  });
  const { findings } = current;
  const { step, verdict, reason, hit: deciding } = result;
  const shown = findings.shown(deciding, request.exhaustive ? MAX_EXHAUSTIVE_FINDINGS : MAX_FINDINGS);
  const open = verdict === 'ask' ? shown.filter((hit) => !findings.clearanceOf(hit)) : [];
  const fault = found.hits.find((hit) => hit.fault)?.fault;
  const advice = verdict === 'allow' ? undefined : adviceOn(deciding);
  const notes = verdict === 'deny' ? DENIED : found.inquiry.memory.exists ? notesOn(found, findings) : [];
  // Field by field, since a literal with a spread in it is built several times more slowly.
  const outcome: Mutable<Outcome> = {
    verdict,
    rule: deciding ? ruleOf(deciding, findings) : null,
    reason: verdict === 'allow' ? reason : reason + failedAllowRules(current),
    findings: shown.map((hit) => findings.finding(hit)),
    step,
    request: masked.request,
    lossy: masked.lossy,
    open: open.map((hit) => openFinding(hit, current)),
    topics: found.inquiry.memory.read,
    notes,
    grantCandidates: () =>
      current.grantCandidates.map((hit) => ({
        finding: findings.finding(hit),
        position: found.hits.indexOf(hit),
        grantable: grantableOf(hit, request.action, found.effects),
      })),
    fault: fault === undefined ? undefined : describeFault(fault),
    trace: () => ({
      commands: found.invocations.slice(0, MAX_TRACED_COMMANDS).map((invocation) => normalised(invocation, findings)),
      steps,
    }),
  };
  if (advice) outcome.advice = advice;
  if (found.scripts.readsFiles) outcome.readsFiles = true;
  if (would) outcome.would = wouldOf(would, findings);
  if (verdict === 'ask') Object.assign(outcome, demandsOf(findings.open));
  return outcome;
}

/** The texts beside the stored request from which findings and notes are derived. */
function scriptTexts({ action }: EvaluationRequest, { scripts, inquiry }: Found): string[] {
  const written = action.kind === 'file' && inquiry.memory.exists && mayBeRun(action.path) ? action.content : undefined;
  return written === undefined ? scripts.read.map(({ text }) => text) : [written];
}

function refusal(stored: Stored, step: DecisionStep, { id, category }: Rule, reason: string): Outcome {
  return {
    verdict: 'deny',
    rule: { id, category, source: 'builtin' },
    reason,
    findings: [],
    step,
    ...stored,
    open: [],
    topics: [],
    notes: DENIED,
    grantCandidates: () => [],
    trace: () => ({ commands: [], steps: [{ step, outcome: 'deny', detail: reason }] }),
  };
}

const MAX_FAILURES_TOLD = 3;
const MAX_FAILURE_LENGTH = 200;

const failedAllowRules = ({ failures, findings }: Case): string =>
  [...failures]
    .slice(0, MAX_FAILURES_TOLD)
    .map(
      ([id, why]) =>
        ` The condition of the allow rule "${id}" failed, which counts as false: ${findings.mask(why, MAX_FAILURE_LENGTH)}.`,
    )
    .join('');

/** A rule that was cleared is named with the source of what cleared it. An allow rule is named in its place. */
function ruleOf(hit: Hit, findings: FindingSet): RuleRef {
  const finding = findings.finding(hit);
  const { cleared } = finding;
  const { source = finding.source, pattern } = cleared && cleared.by !== 'monitor' ? cleared : finding;
  if (cleared?.rule) return { id: cleared.rule, category: 'policy', source };
  return { id: finding.rule, category: finding.category, source, ...(pattern !== undefined && { pattern }) };
}

const wouldOf = ({ verdict, hit }: StepResult, findings: FindingSet): Would | undefined =>
  hit && verdict !== 'allow' ? { verdict, rule: ruleOf(hit, findings) } : undefined;

/** Its parts are worked out when read: most callers need one of them at most, and each can be as long as the command. */
function openFinding(hit: Hit, { request: { action }, found: { effects }, findings }: Case): OpenFinding {
  return {
    finding: findings.finding(hit),
    get grantable() {
      return isGrantable(hit) ? grantableOf(hit, action, effects) : undefined;
    },
    get extent() {
      const { grantable } = this;
      return grantable && extentOf(hit, action, grantable, (text) => findings.mask(text));
    },
    get invocation() {
      if (!hit.invocation || hit.file || alwaysAsks(hit.rule) || hit.rule.needsPerson) return undefined;
      const words = [hit.invocation.name, ...hit.invocation.args];
      const texts = words.map(({ text }) => text);
      const entry = exactEntry(texts);
      const spellable = words.every(({ known }) => known) && findings.mask(entry) === entry;
      return spellable && new AllowlistEntry(entry).clears(hit) ? texts : undefined;
    },
  };
}

function normalised({ program, name, args, redirects }: Invocation, findings: FindingSet): string {
  // Quoting respells an apostrophe, after which a secret that holds one would no longer be recognised.
  const words = args.map(({ text, known }) =>
    known ? shellQuote(text.includes("'") ? findings.mask(text) : text, 'pattern') : text,
  );
  const files = redirects.map(({ access, target }) => `${access === 'read' ? '<' : '>'} ${target.text}`);
  return findings.mask([name.known ? program : name.text, ...words, ...files].join(' ').trim());
}

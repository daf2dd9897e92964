/** Compares a record with the engine's outcome. Wording is left out: it can change while the engine's version stays. */
import type { Finding, Judgement, Note, RuleRef } from '#contract';
import { isSameFinding, MAX_FINDINGS, notesOfAsk, ruleId, strictness, type Outcome, type PolicySpec } from '#engine';
import type { DataOf } from './schemas.js';

type DecisionRecord = DataOf<'decision.made'>;
type Answer = Judgement & { readonly step: string };

/** A list that is full may have been cut short, and have lost the grants that counted. */
export const isCutShort = ({ findings }: Judgement): boolean => findings.length >= MAX_FINDINGS;

const isGranted = ({ cleared }: Finding): boolean => cleared?.by === 'grant';

/** A record does not say which of two findings that read alike a grant covered. */
const hasTwins = ({ findings }: Judgement): boolean =>
  findings.some((one) => isGranted(one) && findings.some((other) => !isGranted(other) && isSameFinding(one, other)));

const ruleText = (rule?: RuleRef | null): string => (rule ? `${rule.id} (${rule.source})` : 'none');

const findingText = ({ rule, verdict, cleared }: Finding): string =>
  `${rule} (${cleared ? `cleared by ${cleared.by}` : verdict})`;

const partsOf = ({ step, would, findings }: Answer) => ({
  step,
  'verdict if enforced': would?.verdict ?? 'no stricter',
  findings: findings.map(findingText).sort().join(', ') || 'none',
});

const rulesOf = ({ rule, would }: Answer) => ({ rule: ruleText(rule), 'rule if enforced': ruleText(would?.rule) });

/** Undefined if they agree. */
export function differenceOf(record: DecisionRecord, outcome: Outcome): string | undefined {
  if (record.verdict !== outcome.verdict) return `The verdict is ${outcome.verdict}, and not ${record.verdict}.`;
  if (isCutShort(outcome) || hasTwins(record)) return undefined;
  // The log does not keep the order of a tool's arguments, which picks one among findings of equal weight.
  const anyMayDecide =
    record.request.action.kind === 'tool' && outcome.findings.length > 1 && namesOwnFinding(record, outcome);
  const describe = (answer: Answer) => Object.entries({ ...(!anyMayDecide && rulesOf(answer)), ...partsOf(answer) });
  const recorded = new Map(describe(record));
  const [part, replayed] = describe(outcome).find(([name, value]) => recorded.get(name) !== value) ?? [];
  return part && `The verdict stands, but not its ${part}: ${replayed}, and not ${recorded.get(part)}.`;
}

const namesOwnFinding = ({ rule }: DecisionRecord, outcome: Outcome): boolean =>
  rule === null
    ? outcome.rule === null
    : outcome.findings.some((finding) => rule.id === (finding.cleared?.rule ?? finding.rule));

/** The fields of a note that a later verdict can depend on. As a replacer, the list also puts them in one order. */
const weightyFields =
  'topic activities kind path from name remote script adds targets findings rule verdict outward losses'.split(' ');

const notesText = (notes: readonly Note[] = []): string =>
  notes
    .map((note) => JSON.stringify(note, weightyFields))
    .sort()
    .join();

export function leavesSameNotes(
  { request, verdict, notes, handed_to_host }: DecisionRecord,
  outcome: Outcome,
): boolean {
  if (request.session === undefined) return notes === undefined;
  return notesText(notes) === notesText(verdict === 'ask' ? notesOfAsk(outcome.notes, !handed_to_host) : outcome.notes);
}

/**
 * Whether the record lets through what no content could have. Content can add findings, make a loss the agent's own work,
 * and change what a rule's condition or its `finding` reads. It cannot take away any other finding on the action itself.
 */
export function isTooLoose(record: DecisionRecord, outcome: Judgement, { rules = [], approvals }: PolicySpec): boolean {
  const [deciding] = outcome.findings;
  if (strictness[record.verdict] >= strictness[outcome.verdict] || !deciding) return false;
  const mayHangOnContent = rules.some(
    ({ id, when, match }) => ruleId(id) === deciding.rule && (when ?? match.finding ?? match.category) !== undefined,
  );
  if (deciding.file !== undefined || mayHangOnContent) return false;
  const wasRated =
    record.step === 'model' && approvals.mode.value === 'smart' && record.request.action.kind === 'command';
  if (deciding.verdict === 'ask' && (isCutShort(outcome) || wasRated)) return false;
  const isExcused = ({ rule, cleared }: Finding) =>
    rule === deciding.rule && (cleared?.by === 'own_work' || cleared?.by === 'grant' || cleared?.rule !== undefined);
  return deciding.category === 'hardline' || !record.findings.some(isExcused);
}

/** The pure engine: text → syntax tree → invocations → findings → verdict. No I/O, no clock, no framework. */
export { allRules, catalogue } from './catalogue.js';
export { checkCondition, type ConditionProblem } from './conditions/check.js';
export { compileCondition } from './conditions/condition.js';
export { conditionCalls } from './conditions/syntax.js';
export { variableNames } from './conditions/variables.js';
export { changesOf, type Change } from './decision/changes.js';
export {
  checkAllowlistEntry,
  checkCommandPattern,
  clearsBuiltin,
  clearsDestructive,
  patternShadows,
} from './decision/pattern-checks.js';
export { exactEntry } from './decision/pattern-words.js';
export { preparationSteps, prepareEntries, preparePolicy, type Policy } from './decision/policy.js';
export { layerMonitoring } from './decision/enforcement.js';
export { defaultRules, isDefault, stepRules } from './decision/rules.js';
export { strictness } from './decision/monitoring.js';
export { isSandbox } from './decision/backend.js';
export { claimedKey } from './decision/key-terms.js';
export { MAX_FINDINGS } from './decision/finding-set.js';
export { efforts, spend, TooCostly, withEffort, within } from './effort.js';
export { decide } from './decide.js';
export { isSameFinding, type Agent, type Facts, type Grant, type KeyTerms, type Rating } from './facts.js';
export { compileGlob, hasWildcard as isGlob } from './glob.js';
export * from './guards/index.js';
export { protectionsOf } from './guards/paths/classify.js';
export { hasWildcard, nameMatcher } from './guards/paths/name-glob.js';
export { normalisePath } from './guards/paths/path.js';
export { needsOf, type Needs } from './needs.js';
export type * from './outcome.js';
export * from './policy-spec.js';
export { factsOf, recordFacts, type RecordEnvelope, type RecordOfFacts } from './recorded-facts.js';
export { categories } from './rule.js';
export { checkCategory, checkFinding, checkTargetGlob, checkToolGlob } from './rules/checks.js';
export { findingsNamed, findingsOfCategory } from './rules/name-patterns.js';
export { ruleId } from './rules/wordings.js';
export { isScriptTopic, mayChange, notesKept, remember, sessionTopics, supposedNotes } from './session/memory.js';
export { notesOfAsk } from './session/notes.js';
export { runToEnd } from './steps.js';

/** Recorded with each decision. Raise it when a change can alter a verdict, then run `npm run record-verdicts`. */
export const engineVersion = '6';

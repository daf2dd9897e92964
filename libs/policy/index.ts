/** The policy document: reading, checking, layering and comparing it. Pure: no I/O and no clock. */
export { withAllowlistEntries } from './allowlisting.js';
export { auditChecks, auditKeys, auditPolicy, type AuditFinding } from './audit.js';
export { policyLimits } from './checks/limits.js';
export { maskBlocklist } from './checks/secrets.js';
export { compareVersions } from './compare.js';
export { compileLayer, type Compilation } from './compile.js';
export { isBlank } from './document/read.js';
export { policyJsonSchema } from './document/schema.js';
export { isScanFile, namedFiles, type PolicyDocument } from './files.js';
export type { ImportReport } from './hermes/draft.js';
export { importHermes } from './hermes/import.js';
export { loadLayer, type CompiledLayer, type Origin } from './layer.js';
export { effectivePolicy, type EffectivePolicy } from './layering/effective.js';
export { policyInForce } from './layering/origins.js';
export { formatProblem, plural, type Problem } from './problem.js';
export { rehearsalSteps, rehearse, type Standing } from './rehearsal/rehearse.js';
export { Tally, type PastDecision, type Tallied } from './rehearsal/replay.js';
export { decodeText } from './text.js';

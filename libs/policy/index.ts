/** The policy document: reading, checking, layering and comparing it. Pure: no I/O and no clock. */
export { policyLimits } from './checks/limits.js';
export { compileLayer, type Compilation } from './compile.js';
export { policyJsonSchema } from './document/schema.js';
export { isScanFile, namedFiles, type PolicyDocument } from './files.js';
export { compilerVersion, loadLayer, type CompiledLayer, type Origin } from './layer.js';
export { effectivePolicy, type EffectivePolicy, type PolicySettings } from './layering/effective.js';
export { formatProblem, type Problem } from './problem.js';
export { decodeText, normaliseText } from './text.js';
export { auditChecks, auditKeys, auditPolicy, type AuditFinding } from './audit.js';
export { compareVersions } from './compare.js';
export { policyInForce } from './layering/origins.js';
export { fleetOf, rehearsalSteps, rehearse, type Rehearsal, type Standing } from './rehearsal/rehearse.js';
export { importHermes, type HermesImport } from './hermes/import.js';

/** Policy revisions: publishing, reading, comparing and backtesting them, and the policy in force for a fleet. */
export { ActivePolicies, type ActivePolicy } from './active-policies.js';
export { GetBacktest, ListFlipped, RequestBacktest } from './backtests/backtests.js';
export { DiffPolicy } from './diff.js';
export { EnforcePolicy } from './enforce.js';
export { policyPublished } from './events.js';
export { GetDecidingRule, GetEffectivePolicy } from './in-force.js';
export { LayerEdits } from './layer-edits.js';
export { PublishLayers, PublishPolicy } from './publish.js';
export { PublishingModule } from './publishing.module.js';
export { GetPolicy, ListLayers, ListRevisions } from './queries.js';
export { findRevisionApplying, revisionAt } from './repository.js';
export { RollBackPolicy } from './roll-back.js';
export { ValidateLayers, ValidatePolicy } from './validate.js';

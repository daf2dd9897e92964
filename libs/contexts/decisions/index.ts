/** Live decisions and dry runs. */
export { bundleVersion } from './bundle-offer.js';
export { DecisionsModule } from './decisions.module.js';
export { erasureRecorded, reaches, type ErasureRecord } from './erasure.js';
export { EvaluateRequest } from './evaluate-request.js';
export { decisionMade, type DecisionRecord } from './events.js';
export { Fingerprints, partsOf } from './fingerprints.js';
export { GetSandbox, RedactValue } from './guard-queries.js';
export { MakeDecision } from './make-decision.js';
export { askerOf, PolicyEvaluator } from './policy-evaluator.js';
export { EngineRunner } from './runner/engine-runner.js';

/** Policy revisions, and the policy in force. */
export { ActivePolicies, type ActivePolicy } from './active-policies.js';
export { PublishPolicy } from './publish-policy.js';
export { PublishingModule } from './publishing.module.js';

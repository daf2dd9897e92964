/** Compliance. */
export { ComplianceModule } from './compliance.module.js';
export { ListEvents } from './list-events.js';

/** What the SDK adapters share with the hooks: reading a tool call, gathering for it and deciding it. */
export { claude, claudeTools } from '../claude.js';
export { isUnder, orNothing } from '../gather/disk.js';
export { Gathering, noteCallEnd } from '../gather/gathering.js';
export { forAnyServer } from '../gather/older-server.js';
export { callKeyOf, detailsOf, durationOf } from './call-details.js';
export { decideCall, distinct } from './decide-call.js';
export { ending, skipped, type Ending } from './endings.js';
export { failureReason } from './failure.js';
export { realPathOf, type CallContext, type MovedFolder } from './path-variants.js';
export { argumentsOf, isFields, sessionOf, textOf, valueAt, type Fields } from './payload.js';
export { contextIn } from './read-call.js';
export { comparable } from './report-call.js';
export * as tools from './tools.js';
export type { Tool } from './tools.js';

/** What an auditor works with: the log, searches and summaries, exports, checks of the chain, retention and erasure. */
export { CheckChain, GetChainState, GetSigningKey, ListCheckpoints } from './chain/handlers.js';
export { ComplianceModule } from './compliance.module.js';
export { ListRecentAgents } from './decisions/agents.js';
export { findStoppedCommands } from './decisions/repository.js';
export { CountDecisions, SearchDecisions } from './decisions/search.js';
export { GetDecision } from './decisions/get-decision.js';
export { GetLastingStart } from './exports/lasting-start.js';
export { DownloadExport, GetExport, ListExports } from './exports/read-exports.js';
export { RequestExport } from './exports/request-export.js';
export { ListEvents } from './log/list-events.js';
export { EraseDecision, PreviewErasure } from './retention/erase-decision.js';
export { GetRetention, SetRetention } from './retention/setting.js';
export { GetMonitoring } from './summaries/monitoring.js';
export { GetSummary } from './summaries/summary.js';
export { GetUnused } from './summaries/unused.js';
export * from './for-sinks.js';

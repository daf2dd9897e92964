/** Wires up compliance. */
import { Module } from '@nestjs/common';
import { DecisionsModule } from '#decisions';
import { PublishingModule } from '#publishing';
import { EventLog } from '#platform';
import { SessionsModule } from '#sessions';
import { ChainChecks } from './chain/checks.js';
import { checksProjection } from './chain/events.js';
import {
  CheckChainHandler,
  GetChainStateHandler,
  GetSigningKeyHandler,
  ListCheckpointsHandler,
} from './chain/handlers.js';
import { ChainVerifier } from './chain/chain-verifier.js';
import { Signer } from './chain/signer.js';
import { ListRecentAgentsHandler } from './decisions/agents.js';
import { Askers } from './decisions/askers.js';
import { DecisionsBackfill } from './decisions/backfill.js';
import { decisionsProjection } from './decisions/projection.js';
import { CountDecisionsHandler, SearchDecisionsHandler } from './decisions/search.js';
import { GetDecisionHandler } from './decisions/get-decision.js';
import { ListDiscrepanciesHandler } from './discrepancies/list-discrepancies.js';
import { Exporter } from './exports/exporter.js';
import { GetLastingStartHandler } from './exports/lasting-start.js';
import { exportsProjection, fileRemovals } from './exports/projection.js';
import { DownloadExportHandler, GetExportHandler, ListExportsHandler } from './exports/read-exports.js';
import { RequestExportHandler } from './exports/request-export.js';
import { ListEventsHandler } from './log/list-events.js';
import { EraseDecisionHandler, PreviewErasureHandler } from './retention/erase-decision.js';
import { EraseDiscrepancyHandler } from './retention/erase-unasked.js';
import { erasuresProjection } from './retention/erasures.js';
import { RetentionForecast } from './retention/forecast.js';
import { GetRetentionHandler, retentionProjection, SetRetentionHandler } from './retention/setting.js';
import { RetentionSweep } from './retention/sweep.js';
import { ListRootKeysHandler, ListSigningKeysHandler, RotateRootKeyHandler } from './root-keys/handlers.js';
import { TenantRotations } from './root-keys/tenant-rotations.js';
import { GetSessionHandler, ListSessionsHandler } from './sessions/read-sessions.js';
import { GetMonitoringHandler } from './summaries/monitoring.js';
import { GetSummaryHandler } from './summaries/summary.js';
import { GetUnusedHandler } from './summaries/unused.js';

const reading = [
  Askers,
  DecisionsBackfill,
  ListEventsHandler,
  SearchDecisionsHandler,
  CountDecisionsHandler,
  ListRecentAgentsHandler,
  GetDecisionHandler,
  ListSessionsHandler,
  GetSessionHandler,
  ListDiscrepanciesHandler,
  GetSummaryHandler,
  GetMonitoringHandler,
  GetUnusedHandler,
];
const exporting = [
  Exporter,
  GetLastingStartHandler,
  RequestExportHandler,
  ListExportsHandler,
  GetExportHandler,
  DownloadExportHandler,
];
const checking = [
  Signer,
  ChainVerifier,
  ChainChecks,
  CheckChainHandler,
  GetChainStateHandler,
  ListCheckpointsHandler,
  GetSigningKeyHandler,
];
const rotating = [TenantRotations, ListRootKeysHandler, RotateRootKeyHandler, ListSigningKeysHandler];
const erasing = [
  RetentionSweep,
  RetentionForecast,
  GetRetentionHandler,
  SetRetentionHandler,
  PreviewErasureHandler,
  EraseDecisionHandler,
  EraseDiscrepancyHandler,
];

@Module({
  imports: [PublishingModule, SessionsModule, DecisionsModule],
  providers: [...reading, ...exporting, ...checking, ...rotating, ...erasing],
  exports: [Signer, RetentionForecast],
})
export class ComplianceModule {
  constructor(log: EventLog) {
    for (const projection of [
      decisionsProjection,
      erasuresProjection,
      retentionProjection,
      exportsProjection,
      checksProjection,
    ])
      log.project(projection);
    log.react(...fileRemovals);
  }
}

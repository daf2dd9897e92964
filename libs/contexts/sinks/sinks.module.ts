/** Wires up sinks. */
import { Module } from '@nestjs/common';
import { ComplianceModule, RetentionForecast } from '#compliance';
import { OutboundModule } from '#outbound';
import { EventLog } from '#platform';
import { ChangeSinkHandler, RetrySinkHandler } from './change-sink.js';
import { SinkConfigs } from './configs.js';
import { CreateSinkHandler } from './create-sink.js';
import { SinkDelivery } from './delivery/delivery.js';
import { SinkMetrics } from './delivery/metrics.js';
import { Destinations } from './destinations/destinations.js';
import { sinksProjection } from './projection.js';
import { GetSinkHandler, ListSinksHandler } from './read-sinks.js';
import { RemoveSinkHandler } from './remove-sink.js';
import { RetentionWarnings } from './retention-warnings.js';
import { SinkStates } from './states.js';
import { TestSinkHandler } from './test-sink.js';

@Module({
  imports: [ComplianceModule, OutboundModule],
  providers: [
    SinkConfigs,
    SinkStates,
    Destinations,
    SinkDelivery,
    SinkMetrics,
    RetentionWarnings,
    CreateSinkHandler,
    ChangeSinkHandler,
    RetrySinkHandler,
    RemoveSinkHandler,
    TestSinkHandler,
    ListSinksHandler,
    GetSinkHandler,
  ],
})
export class SinksModule {
  constructor(log: EventLog, forecast: RetentionForecast, warnings: RetentionWarnings) {
    log.project(sinksProjection);
    forecast.followers = warnings;
  }
}

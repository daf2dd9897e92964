/** What the API, the worker and `migrate` each start from: an open store with every context on it. */
import 'reflect-metadata';
import { Module, type DynamicModule } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import { ApprovalsModule } from '#approvals';
import { ComplianceModule } from '#compliance';
import { DecisionsModule } from '#decisions';
import { maskText } from '#engine';
import { NotificationsModule } from '#notifications';
import { OutagesModule } from '#outages';
import { collectorAgent } from '#outbound';
import { OutcomesModule } from '#outcomes';
import { PublishingModule } from '#publishing';
import type { Settings } from '#settings';
import { Store, StoreModule } from '#platform';
import { SinksModule } from '#sinks';
import { SuggestionsModule } from '#suggestions';
import { Telemetry } from '#telemetry';
import { TenancyModule } from '#tenancy';

const contexts = [
  TenancyModule,
  PublishingModule,
  ApprovalsModule,
  DecisionsModule,
  OutcomesModule,
  OutagesModule,
  NotificationsModule,
  SuggestionsModule,
  ComplianceModule,
  SinksModule,
];

@Module({ imports: [CqrsModule.forRoot(), ...contexts], exports: contexts })
class ServiceModule {}

export class Service {
  readonly module: DynamicModule;

  private constructor(
    readonly settings: Settings,
    readonly telemetry: Telemetry,
    readonly store: Store,
  ) {
    this.module = { module: ServiceModule, imports: [StoreModule.of(store, settings, telemetry)] };
  }

  static async open(name: string, settings: Settings): Promise<Service> {
    const telemetry = await Telemetry.start(name, settings.logLevel, maskText, collectorAgent);
    for (const warning of settings.warnings) telemetry.logger.warn(warning);
    return new Service(settings, telemetry, await Store.open(settings, telemetry.logger));
  }

  async close(): Promise<void> {
    await this.store.close();
    await this.telemetry.shutdown();
  }
}

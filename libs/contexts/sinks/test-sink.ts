/** A test of a sink's address and tokens. It is sent at once, holds nothing of the log, and changes nothing. */
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { SinkTest } from '#contract';
import { Database } from '#platform';
import { CommandById, requireFleetAccess } from '#tenancy';
import { SinkConfigs } from './configs.js';
import { SinkError } from './destinations/destination.js';
import { Destinations } from './destinations/destinations.js';

export class TestSink extends CommandById<SinkTest> {}

@CommandHandler(TestSink)
export class TestSinkHandler implements ICommandHandler<TestSink> {
  constructor(
    private readonly database: Database,
    private readonly configs: SinkConfigs,
    private readonly destinations: Destinations,
  ) {}

  async execute({ caller, id }: TestSink): Promise<SinkTest> {
    requireFleetAccess(caller, null);
    const { tenantId } = caller;
    const config = await this.database.tenant(tenantId, (db) => this.configs.read(db, id));
    try {
      await this.destinations.of({ tenantId, id }, config).test();
      return { delivered: true, error: null };
    } catch (error) {
      if (error instanceof SinkError) return { delivered: false, error: error.message };
      throw error;
    }
  }
}

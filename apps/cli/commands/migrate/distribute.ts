/** `gatehouse migrate --distribute`: shards the tables by tenant on Citus. */
import { maskText } from '#engine';
import { distributeStore, type Distribution } from '#platform';
import type { Settings } from '#settings';
import { createLogger } from '#telemetry';

export const distributeTables = (settings: Settings) =>
  distributeStore(settings, createLogger(settings.logLevel, maskText));

export function describeDistribution({ tables, shards, workers }: Distribution): string {
  const done =
    tables.length > 0 ? `Distributed ${tables.length} tables by tenant.` : 'The tables are already distributed.';
  return `${done} Each has ${shards} shards, on ${workers} node(s).`;
}

/** Readiness as a metric. The other gauges cannot tell of an outage, because the SDK repeats their last values. */
import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Telemetry } from '#telemetry';
import { EventLog } from './event-log.js';

/** Milliseconds. A database that hangs must count as down before a scrape stops waiting for its gauges. */
const timeout = 1500;

@Injectable()
export class DatabaseGauge {
  constructor(log: EventLog, { meter }: Telemetry) {
    const probe = () => Promise.race([log.ping().then(() => 1), setTimeout(timeout, 0, { ref: false })]).catch(() => 0);
    // Anybody may scrape the metrics, so the database is asked once a second at most.
    const latest = new LRUCache<'up', number>({ max: 1, ttl: 1000, fetchMethod: probe });
    meter
      .createObservableGauge('gatehouse.database.up', { description: '1 if the database takes writes, and 0 if not.' })
      .addCallback(async (result) => result.observe(await latest.forceFetch('up')));
  }
}

/** When each agent last asked, and through what. A decision only notes it in memory, and it is written behind. */
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Insertable } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Database, type Tables } from '#platform';
import { Telemetry } from '#telemetry';
import type { Principal } from '../caller.js';
import { storableText } from '../identity/claims.js';
import { holdTenant } from '../standing.js';

interface Request {
  readonly at: number;
  readonly userAgent: string | undefined;
  readonly agent: string | undefined;
}

/** Milliseconds. An agent that is new to this replica shows sooner, for whoever has just set it up. */
const delays = { usual: 30_000, first: 1000 };
const rowsPerStatement = 1000;

/** `gatehouse/0.1.0 (claude)` from a hook, and `curl/8.5.0` from another program. */
function programOf(userAgent = '') {
  const [, product, version = null, comment] =
    /^([\w.-]{1,40})(?:\/([\w.+-]{1,40}))?(?: \(([\w.-]{1,40})\))?/.exec(userAgent) ?? [];
  const host = product === 'gatehouse' ? comment : product;
  return { host: host ? storableText(host, 40) : null, version: version && storableText(version, 40) };
}

@Injectable()
export class LastRequests implements OnApplicationShutdown {
  /** By tenant, and then by the id of a key or a workload rule. */
  private readonly unwritten = new Map<string, Map<string, Request>>();
  private readonly known = new LRUCache<string, true>({ max: 100_000 });
  private timer?: { readonly handle: NodeJS.Timeout; readonly due: number };

  constructor(
    private readonly database: Database,
    private readonly telemetry: Telemetry,
  ) {}

  note({ tenantId, key }: Principal, userAgent: string | undefined, agent: string | undefined): void {
    const id = key.workload_id ?? key.id;
    let requests = this.unwritten.get(tenantId);
    if (!requests) this.unwritten.set(tenantId, (requests = new Map()));
    if (!requests.has(id)) {
      this.writeWithin(this.known.has(id) ? delays.usual : delays.first);
      this.known.set(id, true);
    }
    requests.set(id, { at: Date.now(), userAgent, agent });
  }

  /** What cannot be written is dropped: the agent's next request makes up for it. */
  async write(tenantId: string): Promise<void> {
    const requests = [...(this.unwritten.get(tenantId) ?? [])];
    this.unwritten.delete(tenantId);
    // In one order, so that two replicas cannot deadlock.
    const rows = requests
      .sort(([one], [other]) => one.localeCompare(other))
      .map(([id, { at, userAgent, agent }]) => ({
        id,
        at: new Date(at),
        ...programOf(userAgent),
        reported_name: agent ? storableText(agent, 128) : null,
      }));
    try {
      while (rows.length > 0) await this.upsert(tenantId, rows.splice(0, rowsPerStatement));
    } catch (error) {
      this.telemetry.logger.debug({ err: error, tenant: tenantId }, 'could not note when agents last asked');
    }
  }

  async onApplicationShutdown(): Promise<void> {
    clearTimeout(this.timer?.handle);
    // A database that hangs must not hold up the stop.
    await Promise.race([this.writeAll(), sleep(2000, undefined, { ref: false })]);
  }

  private upsert(tenantId: string, rows: Insertable<Tables['last_requests']>[]) {
    return this.database.tenant(tenantId, async (db) => {
      await holdTenant(db);
      await db
        .insertInto('last_requests')
        .values(rows)
        .onConflict((conflict) =>
          conflict
            .columns(['tenant_id', 'id'])
            .doUpdateSet((eb) => ({
              at: eb.ref('excluded.at'),
              host: eb.ref('excluded.host'),
              version: eb.ref('excluded.version'),
              reported_name: eb.ref('excluded.reported_name'),
            }))
            .whereRef('last_requests.at', '<', 'excluded.at'),
        )
        .execute();
    });
  }

  /** One tenant at a time, so that it holds one connection. */
  private async writeAll(): Promise<void> {
    this.timer = undefined;
    for (const tenantId of Array.from(this.unwritten.keys())) await this.write(tenantId);
  }

  private writeWithin(delay: number): void {
    const due = Date.now() + delay;
    if (this.timer && this.timer.due <= due) return;
    clearTimeout(this.timer?.handle);
    this.timer = { due, handle: setTimeout(() => void this.writeAll(), delay).unref() };
  }
}

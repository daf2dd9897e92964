/** Shares the connections out among Citus' workers, so that one that is down or hangs stops only its own tenants. */
import { LRUCache } from 'lru-cache';
import { Batcher } from '../concurrency/batcher.js';
import { TenantLimit } from '../concurrency/tenant-limit.js';
import type { Connector } from './connector.js';
import { asRefusal, isUnavailable } from './errors.js';

const workersOf = { name: 'workers_of', text: 'select * from tenant_workers($1)' };
const tenantsByWorker = {
  name: 'tenants_by_worker',
  text: 'select worker, array_agg(id::text) as ids from tenant_workers(null) group by worker',
};

const mostWaiting = 10_000;

/** A query across tenants: all of them, or only these. */
type Query<Row> = (tenantIds?: readonly string[]) => Promise<Row[]>;

function unlessUnavailable(error: unknown): undefined {
  if (!isUnavailable(error)) throw error;
}

export class CitusWorkers {
  /** Citus routes every query itself. An entry that is out of date, after a shard has moved, only counts against the wrong share. */
  private readonly workers = new LRUCache<string, string>({ max: 20_000, ttl: 60_000 });
  private readonly lookups = new Batcher<string, string | undefined>({ batch: 1000, backlog: mostWaiting }, (_, ids) =>
    this.findWorkers(ids),
  );

  private readonly shares: TenantLimit;
  /** For what has no one worker: a query on all of them, and an id that no tenant has, as in a made-up key. */
  private readonly others: TenantLimit;
  /** The workers that failed their last query across tenants, each with the query that is trying it again. */
  private readonly down = new Map<string, Promise<unknown> | undefined>();

  constructor(
    private readonly connector: Connector,
    maxWait: number,
  ) {
    // A tenant's transactions may hold half of the pool, and a worker's tenants three quarters.
    this.shares = new TenantLimit(Math.ceil(connector.perTenant * 1.5), maxWait, mostWaiting);
    this.others = new TenantLimit(1, maxWait, mostWaiting);
  }

  /** Runs `work`, which takes one connection, within the share of the tenant's worker. */
  async run<T>(tenantId: string, work: () => Promise<T>): Promise<T> {
    const worker = this.workers.get(tenantId) ?? (await this.lookups.submit('', tenantId));
    return worker === undefined ? this.others.run('unknown', work) : this.shares.run(worker, work);
  }

  /** Citus fails a query on all workers if one is down. Until that one answers again, the others are asked one by one. */
  async query<Row>(query: Query<Row>): Promise<Row[]> {
    if (this.down.size === 0) {
      const rows = await this.others.run('all', () => query()).catch(unlessUnavailable);
      if (rows) return rows;
    }
    const workers = await this.connector.call<{ worker: string; ids: string[] }>(tenantsByWorker, []).catch(asRefusal);
    for (const known of this.down.keys()) if (!workers.some(({ worker }) => worker === known)) this.down.delete(known);
    return (await Promise.all(workers.map(({ worker, ids }) => this.queryOne(worker, () => query(ids))))).flat();
  }

  /** Nobody waits for a worker that is known to be down. */
  private async queryOne<Row>(worker: string, query: () => Promise<Row[]>): Promise<Row[]> {
    if (this.down.get(worker)) return [];
    const attempt = this.shares.run(worker, query).then(
      (rows) => (this.down.delete(worker), rows),
      (error: unknown) => {
        this.down.set(worker, undefined);
        return unlessUnavailable(error) ?? [];
      },
    );
    if (!this.down.has(worker)) return attempt;
    this.down.set(
      worker,
      attempt.catch(() => {}),
    );
    return [];
  }

  private async findWorkers(tenantIds: string[]): Promise<(string | undefined)[]> {
    const rows = await this.connector.call<{ id: string; worker: string }>(workersOf, [tenantIds]);
    for (const { id, worker } of rows) this.workers.set(id, worker);
    return tenantIds.map((id) => this.workers.get(id));
  }
}

/** Which of Citus' workers holds which tenant, so that one that is down or hangs stops only its own. */
import { LRUCache } from 'lru-cache';
import { TenantLimit } from '../concurrency/tenant-limit.js';
import type { Connector } from './database.js';

const workerOf = { name: 'worker_of', text: 'select worker_of($1) as worker' };
const tenantsByWorker = { name: 'tenants_by_worker', text: 'select tenants_by_worker() as tenants' };

const mostWaiting = 10_000;

export class CitusWorkers {
  /** Citus routes every query itself. An entry that is out of date, after a shard has moved, only counts against the wrong limit. */
  private readonly workers;
  private readonly connections;

  constructor(
    private readonly connector: Connector,
    maxWait: number,
  ) {
    this.workers = new LRUCache<string, string>({
      max: 20_000,
      ttl: 60_000,
      ignoreFetchAbort: true,
      fetchMethod: async (tenantId) => (await connector.call<{ worker: string }>(workerOf, [tenantId]))[0]?.worker,
    });
    // A tenant may hold half of the pool, and a worker three quarters.
    this.connections = new TenantLimit(Math.ceil(connector.perTenant * 1.5), maxWait, mostWaiting);
  }

  /** Runs `work`, which takes one connection, within the share of the tenant's worker. */
  async run<T>(tenantId: string, work: () => Promise<T>): Promise<T> {
    return this.connections.run(await this.workers.forceFetch(tenantId), work);
  }

  /** The ids of each worker's tenants. The coordinator alone answers. */
  async tenants(): Promise<string[][]> {
    return (await this.connector.call<{ tenants: string[] }>(tenantsByWorker, [])).map(({ tenants }) => tenants);
  }
}

/** Carries tenants' batches to Postgres, each in one round trip. Small ones share a trip and its commit. */
import type { Database } from '../database/database.js';
import { isDataError } from '../database/errors.js';
import type { Receipt } from './append.js';
import { Batcher } from './batcher.js';

interface Load {
  readonly tenantId: string;
  readonly epoch: number;
  /** The drafts, as JSON. */
  readonly payload: string;
}

const appendAlone = { name: 'append_events', text: 'select append_events($1, $2, false, $3, $4) as receipt' };

const appendTogether = {
  name: 'append_events_together',
  text: `select append_events(tenant, fence, false, drafts, false) as receipt
    from jsonb_to_recordset($1) as (tenant uuid, fence bigint, drafts jsonb)`,
};

/** In characters of JSON. */
const small = 6 << 10;

export class Trips {
  /** These trips pass over a tenant whose head is locked, so that none waits for another and two cannot deadlock. */
  private readonly shared = new Batcher<Load, Receipt>(
    { batch: 256 << 10, backlog: 16 << 20, overlap: { waiting: 1, batches: 2 } },
    (_, loads) => this.together(loads),
  );

  constructor(private readonly database: Database) {}

  async send(load: Load): Promise<Receipt> {
    if (load.payload.length > small) return this.alone(load, true);
    const receipt = await this.shared.submit('', load, load.payload.length);
    return 'refused' in receipt && receipt.refused === 'busy' ? this.alone(load, true) : receipt;
  }

  private async alone({ tenantId, epoch, payload }: Load, waits: boolean): Promise<Receipt> {
    const [row] = await this.database.call<{ receipt: Receipt }>(appendAlone, [tenantId, epoch, payload, waits]);
    if (!row) throw new Error('append_events gave no receipt.');
    return row.receipt;
  }

  private async together(loads: Load[]): Promise<Receipt[]> {
    if (loads.length === 1) return Promise.all(loads.map((load) => this.alone(load, false)));
    const json = loads.map(
      ({ tenantId, epoch, payload }) => `{"tenant":"${tenantId}","fence":${epoch},"drafts":${payload}}`,
    );
    try {
      const rows = await this.database.call<{ receipt: Receipt }>(appendTogether, [`[${json.join(',')}]`]);
      return rows.map(({ receipt }) => receipt);
    } catch (error) {
      // Nothing was committed. Each goes again alone, so that the fault falls on its own tenant.
      if (isDataError(error)) return loads.map(() => ({ refused: 'busy' }));
      throw error;
    }
  }
}

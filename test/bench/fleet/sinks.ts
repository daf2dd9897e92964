/** Webhook sinks, and a receiver that knows how far each has come without a gap. */
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Installation } from '../../support/installation.js';
import { listen } from '../../support/ports.js';
import { eventually } from '../../support/programs.js';
import type { Tenant } from '../../support/tenant.js';
import { inParallel } from './workload.js';

export async function startSinks(installation: Installation, tenants: Tenant[]) {
  const reached = new Map(tenants.map(({ id }) => [id, 0]));
  const receiver = createServer((request, response) => {
    const tenant = request.url!.slice(1);
    json(request).then(
      ({ events }: any) => {
        for (const { seq } of events) if (seq === reached.get(tenant)! + 1) reached.set(tenant, seq);
        response.end();
      },
      () => response.destroy(),
    );
  }).unref();
  const url = `http://127.0.0.1:${await listen(receiver)}`;
  await inParallel(tenants, ({ id, admin }) =>
    admin.client.sinks.create({ kind: 'webhook', url: `${url}/${id}`, start: 'beginning' }),
  );

  return {
    received: () => [...reached.values()].reduce((sum, seq) => sum + seq, 0),
    /** Waits until the receiver has every event of these tenants' logs, and returns the seconds that this took. */
    async catchUp() {
      const started = performance.now();
      const heads = await installation.sql('select tenant_id, seq::float from heads');
      await eventually(() => heads.every(({ tenant_id, seq }) => (reached.get(tenant_id) ?? seq) >= seq), 120).catch(
        () => {
          throw new Error('The sinks had not delivered every event after two minutes.');
        },
      );
      return (performance.now() - started) / 1000;
    },
  };
}

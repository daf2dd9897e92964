/** Logs that were written in the past. They need Postgres, and a server without a worker, which would sign checkpoints. */
import { afterAll, beforeAll, describe } from 'vitest';
import { rewriteLog } from '../bench/seed.js';
import { Installation, type Server } from './installation.js';
import { hasProduction } from './modes.js';
import { eventually } from './programs.js';
import type { Tenant } from './tenant.js';

export function describePast(title: string, suite: (running: { server: Server }) => void) {
  describe.skipIf(!hasProduction)(`${title} (production)`, () => {
    const running = {} as { server: Server };
    let installation: Installation;
    beforeAll(async () => {
      installation = await Installation.production();
      running.server = await installation.serve({ worker: false });
    });
    afterAll(() => installation?.destroy());
    suite(running);
  });
}

/** Around the two nights of 2025 on which Berlin's clocks changed. */
const aroundClockChanges = {
  'before the short day': '2025-03-29T23:59:00+01:00',
  'before the gap': '2025-03-30T01:59:00+01:00',
  'after the gap': '2025-03-30T03:01:00+02:00',
  'after the short day': '2025-03-31T00:00:00+02:00',
  'before the long day': '2025-10-25T23:59:00+02:00',
  'first half past two': '2025-10-26T02:30:00+02:00',
  'second half past two': '2025-10-26T02:30:00+01:00',
  'late on the long day': '2025-10-26T23:30:00+01:00',
  'after the long day': '2025-10-27T00:00:00+01:00',
};

/** A tenant whose agent asked about `echo NAME` at each of those times. */
export async function tenantAcrossClockChanges(server: Server) {
  const tenant = await server.tenant();
  const times = new Map<number, string>();
  for (const [name, time] of Object.entries(aroundClockChanges))
    times.set((await tenant.agent.decide(`echo ${name}`)).seq, new Date(time).toISOString());
  await rewriteLog(server.installation, tenant.id, (event) => ({
    ...event,
    at: times.get(event.seq) ?? '2025-01-01T00:00:00.000Z',
  }));
  await server.installation.sql(
    'update decisions set at = events.at from events where (events.tenant_id, events.seq) = ($1, decisions.seq) and decisions.tenant_id = $1',
    [tenant.id],
  );
  return tenant;
}

/** Runs a worker for as long as it takes. */
export async function applyRetention({ installation }: Server, { admin }: Tenant, days: number) {
  await admin.ok('PUT', '/v1/retention', { days });
  const worker = await installation.worker({ GATEHOUSE_SCHEDULE_INTERVAL: '1' });
  await eventually(async () => (await admin.ok('GET', '/v1/retention')).due === 0);
  await worker.stop();
}

/** What a report adds to its decision: on disk, and in time. */
import { randomBytes } from 'node:crypto';
import pLimit from 'p-limit';
import { createClient } from '#client/node';
import { tenantWithPolicy, type Rig } from './rig.js';

const calls = 20_000;

export async function outcomes({ server, mix }: Rig) {
  const { url, key } = (await tenantWithPolicy(server)).agent;
  const client = createClient({ url, key });
  const requests: any[] = Array.from({ length: calls }, (_, n) => ({
    ...mix[n % mix.length],
    call_id: `toolu_${randomBytes(12).toString('hex')}`,
  }));
  async function bytes() {
    const [sizes] = await server.installation.sql(`select
      sum(pg_total_relation_size(oid)) filter (where relname <> 'idempotency_keys')::float as lasting,
      pg_total_relation_size('idempotency_keys')::float as passing
      from pg_class where relkind = 'r' and relnamespace = current_schema()::regnamespace`);
    return sizes;
  }
  async function measure(send: (request: any, n: number) => Promise<unknown>) {
    const [before, started] = [await bytes(), performance.now()];
    await pLimit(64).map(requests, send);
    const [seconds, after] = [(performance.now() - started) / 1000, await bytes()];
    return {
      'per second': Math.round(calls / seconds),
      bytes: Math.round((after.lasting - before.lasting) / calls),
      'bytes for a day': Math.round((after.passing - before.passing) / calls),
    };
  }

  const allowed: boolean[] = [];
  const decision = await measure(
    async (request, n) => (allowed[n] = (await client.decide(request)).verdict === 'allow'),
  );
  const outcome = await measure(async ({ call_id, session, action }, n) => {
    const { discrepancies } = await client.outcomes.send({
      call_id,
      session,
      action,
      status: allowed[n] ? 'ran' : 'skipped',
    });
    if (discrepancies.length > 0) throw new Error(`A report of what was judged is a discrepancy: ${action.command}`);
  });
  console.log(`\nOne of ${calls} calls, with all indexes`);
  console.table({ decision, outcome });
}

/** A tenant with one sink, in a service that the test runs. */
import { onTestFinished } from 'vitest';
import type { NewSink } from '#contract';
import type { TestService } from './service.js';
import type { Tenant } from './tenant.js';

/** The sink is removed after the test, so that no later one waits for its retries. */
export async function addSink(service: TestService, settings: NewSink, given?: Tenant) {
  const tenant = given ?? (await service.tenant());
  const { sinks } = tenant.admin.client;
  const { id, secret } = await sinks.create(settings);
  onTestFinished(async () => {
    await tenant.admin.request('DELETE', `/v1/sinks/${id}`);
  });
  return {
    ...tenant,
    sinks,
    sinkId: id,
    secret,
    /** Runs the jobs that are due, and says how the sink then stands. */
    settled: async () => {
      await service.runJobs();
      return sinks.get(id);
    },
  };
}

export const seqsOf = (events: { seq: number }[]) => events.map(({ seq }) => seq);

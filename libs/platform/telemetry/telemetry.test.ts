import { afterEach, expect, it, vi } from 'vitest';
import { Telemetry } from './telemetry.js';

afterEach(() => vi.unstubAllEnvs());

async function instanceId() {
  const telemetry = await Telemetry.start('gatehouse', 'silent', String);
  const metrics = await telemetry.scrape();
  await telemetry.shutdown();
  return /service_instance_id="([^"]+)"/.exec(metrics)?.[1];
}

it('gives the process a random instance id', async () => {
  expect(await instanceId()).toMatch(/^[\da-f-]{36}$/);
});

it("prefers the operator's instance id", async () => {
  vi.stubEnv('OTEL_RESOURCE_ATTRIBUTES', 'service.instance.id=api-0');
  expect(await instanceId()).toBe('api-0');
});

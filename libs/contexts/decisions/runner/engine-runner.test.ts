import { expect, onTestFinished, test, vi } from 'vitest';
import { defaultPolicySpec, preparePolicy } from '#engine';
import { Telemetry } from '#telemetry';
import { EngineRunner } from './engine-runner.js';

test('an exception in the engine is counted each time, and logged once without its message', async () => {
  const telemetry = await Telemetry.start('test', 'silent', String);
  const logged = vi.spyOn(telemetry.logger, 'error');
  const engine = new EngineRunner(telemetry);
  onTestFinished(() => engine.onApplicationShutdown());
  // On a busy machine the first run could use up the tenant's time budget, and a thread would get the sound policy.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(1);
  onTestFinished(() => clock.mockRestore());
  const sound = preparePolicy(defaultPolicySpec);
  const broken = {
    ...sound,
    get stopRules(): never {
      throw new TypeError('cannot read\n    at hunter2');
    },
  };
  const input = { request: { action: { kind: 'command' as const, command: 'ls' } }, facts: {}, traced: false };

  const verdicts = [];
  for (const policy of [broken, broken, sound])
    verdicts.push((await engine.run('acme', policy, 'decide', input)).verdict);
  expect(verdicts).toEqual(['deny', 'deny', 'allow']);
  expect(await telemetry.scrape()).toMatch(/^gatehouse_engine_faults_total\S* 2$/m);
  expect(logged.mock.calls).toEqual([
    [{ tenant: 'acme', fault: expect.stringMatching(/^TypeError\n {4}at .*engine-runner\.test/) }, expect.any(String)],
  ]);
  expect(JSON.stringify(logged.mock.calls)).not.toContain('hunter2');
});

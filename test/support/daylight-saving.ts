/** A log from around the two nights of 2025 on which Berlin's clocks changed. */
import type { TestService } from './service.js';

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
export async function tenantAcrossClockChanges(service: TestService) {
  await service.clock.set('2025-01-01');
  const tenant = await service.tenant();
  for (const [name, time] of Object.entries(aroundClockChanges)) {
    await service.clock.set(time);
    await tenant.agent.decide(`echo ${name}`);
  }
  await service.clock.reset();
  return tenant;
}

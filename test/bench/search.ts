/** Compares searches in a log with those in one ten times as long. What they find is at its very start, the hardest place. */
import { compareSizes, timePages, type Sized } from './growth.js';
import { seedLog } from './seed.js';

const pages = {
  'newest sessions, ms': '/v1/sessions',
  "a session's story, ms": '/v1/sessions/rare',
  'by session, ms': '/v1/decisions?session=rare',
  'by key, ms': '/v1/decisions?key=rare',
  'by approver, ms': '/v1/decisions?approver=rare',
  'by outcome failed, ms': '/v1/decisions?outcome=failed',
  'by outcome withdrawn, ms': '/v1/decisions?outcome=withdrawn',
  'by would, ms': '/v1/decisions?would=deny',
  'discrepancies, ms': '/v1/discrepancies',
};

async function seeded(size: Sized) {
  const tenant = await (await size.installation.serve({ worker: false })).tenant();
  await tenant.publish('rules: [{ id: watch, match: { command: uptime }, verdict: deny, mode: monitor }]');
  const [agent, approver] = await Promise.all(['agent', 'approver'].map((role) => tenant.key({ role, name: 'rare' })));
  const ask = (command: string) => agent.decide(command, { session: 'rare' });
  const other = await tenant.key({ role: 'agent', name: 'other' });
  for (let round = 0; round < 100; round++) {
    await ask('uptime');
    await approver.answer(await other.decide(`rm -r answered-${round}`), 'once');
    await agent.report(await ask(`rm -r unanswered-${round}`), 'failed');
  }
  await seedLog(size.installation, tenant, size);
  return { ...size, auditor: tenant.auditor };
}

await compareSizes(async (sizes) => timePages(await Promise.all(sizes.map(seeded)), pages));

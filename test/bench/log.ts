/** Compares a log with one ten times as long, in real Postgres: export, verify, a check of the chain, and pages. */
import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { startGatehouse, type RunOptions } from '../support/cli.js';
import { scratchFolder } from '../support/programs.js';
import { compareSizes, timePages, type Figures, type Sized } from './growth.js';
import { seedLog } from './seed.js';

const pages = {
  'page of events, ms': '/v1/events?limit=100',
  'page of decisions, ms': '/v1/decisions?limit=100',
  'page by verdict, ms': '/v1/decisions?verdict=ask',
  'page by outcome, ms': '/v1/decisions?outcome=blocked,denied,expired',
  'page by text, ms': '/v1/decisions?text=restart',
};

async function timed(name: string, args: string[], options: RunOptions): Promise<Figures> {
  const started = performance.now();
  const program = startGatehouse(args, options);
  let peak = 0;
  for (; program.running; await setTimeout(20)) peak = Math.max(peak, program.megabytes());
  if ((await program.exited) !== 0) throw new Error(`gatehouse ${args.join(' ')}: ${program.stdout}${program.stderr}`);
  return { [`${name}, s`]: (performance.now() - started) / 1000, [`${name}, CLI's peak MB`]: peak };
}

async function seeded({ installation, events, figures }: Sized) {
  const server = await installation.serve({ worker: false });
  const tenant = await server.tenant();
  await seedLog(installation, tenant, { events });
  return { installation, server, auditor: tenant.auditor, events, figures };
}

type Log = Awaited<ReturnType<typeof seeded>>;

async function timeJobs({ installation, server, auditor, figures }: Log) {
  const worker = await installation.worker();
  const cwd = scratchFolder('export');
  const run = async (name: string, ...args: string[]) =>
    Object.assign(figures, await timed(name, args, { as: auditor, cwd }));
  try {
    await run('export jsonl', 'export', '-o', 'log.jsonl');
    await run('verify', 'verify', 'log.jsonl', '--key', (await auditor.ok('GET', '/v1/signing-key')).public_key);
    await run('export csv', 'export', '-o', 'log.csv');
    await run('check of the chain', 'logs', 'chain', '--check');
    await run('summary of the whole log', 'logs', 'summary', '--since', '31d');
    Object.assign(figures, {
      "worker's peak MB": worker.megabytes(),
      "API's peak MB": server.program.megabytes(),
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

await compareSizes(async (sizes) => {
  const logs = await Promise.all(sizes.map(seeded));
  await timePages(logs, pages, ({ events }) => `&after=${events >> 1}`);
  for (const log of logs) await timeJobs(log);
});

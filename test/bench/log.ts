/** Compares a log with one ten times as long, in real Postgres: export, verify, a check of the chain, and pages. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startGatehouse, type RunOptions } from '../support/cli.js';
import { Installation } from '../support/installation.js';
import { scratchFolder, type Program } from '../support/programs.js';
import { Postgres, RedisServer } from '../support/servers.js';
import type { Api } from '../support/tenant.js';
import { seedLog } from './seed.js';

const small = Number(process.argv[2] ?? 100_000);
const sizes = [small, small * 10];

type Figures = Record<string, number>;

/** Linux keeps the most that a process has ever had resident. */
function peakMegabytes({ child }: Program) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

async function timed(name: string, args: string[], options: RunOptions): Promise<Figures> {
  const started = performance.now();
  const program = startGatehouse(args, options);
  let peak = 0;
  for (; program.running; await setTimeout(20)) peak = Math.max(peak, peakMegabytes(program));
  if ((await program.exited) !== 0) throw new Error(`gatehouse ${args.join(' ')}: ${program.stdout}${program.stderr}`);
  return { [`${name}, s`]: (performance.now() - started) / 1000, [`${name}, CLI's peak MB`]: peak };
}

async function medianMs(api: Api, path: string, rounds: number) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const started = performance.now();
    const { items } = await api.ok('GET', path);
    times.push(performance.now() - started);
    if (items && items.length !== 100) throw new Error(`${path} gave ${items.length} items rather than a full page.`);
  }
  return times.sort((a, b) => a - b)[rounds >> 1];
}

async function measure(installation: Installation, events: number): Promise<Figures> {
  const server = await installation.serve({ worker: false });
  const tenant = await server.tenant();
  await seedLog(installation, tenant, { events });
  const worker = await installation.worker();
  const { auditor } = tenant;
  const cwd = scratchFolder('export');
  const run = (name: string, ...args: string[]) => timed(name, args, { as: auditor, cwd });
  const page = (path: string) => medianMs(auditor, `${path}&after=${events >> 1}`, 101);
  const { public_key } = await auditor.ok('GET', '/v1/signing-key');
  try {
    return {
      'page of events, ms': await page('/v1/events?limit=100'),
      'page of decisions, ms': await page('/v1/decisions?limit=100'),
      'page by verdict, ms': await page('/v1/decisions?verdict=ask'),
      'page by text, ms': await page('/v1/decisions?text=restart'),
      'summary of a quarter of the log, ms': await medianMs(auditor, '/v1/summary', 5),
      ...(await run('export jsonl', 'export', '-o', 'log.jsonl')),
      ...(await run('verify', 'verify', join(cwd, 'log.jsonl'), '--key', public_key)),
      ...(await run('export csv', 'export', '-o', 'log.csv')),
      ...(await run('check of the chain', 'logs', 'chain', '--check')),
      "worker's peak MB": peakMegabytes(worker),
      "API's peak MB": peakMegabytes(server.program),
    };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const [postgres, redis] = await Promise.all([Postgres.create(), RedisServer.create()]);
try {
  const results: Figures[] = [];
  for (const events of sizes) {
    // No scheduled check may run beside what is being timed.
    const installation = await Installation.production(
      { GATEHOUSE_SCHEDULE_INTERVAL: '86400' },
      { postgresUrl: postgres.url, redisUrl: redis.url },
    );
    results.push(await measure(installation, events).finally(() => installation.destroy()));
  }
  const [few, many] = results;
  const rounded = (value: number) => Number(value.toPrecision(3));
  const row = (name: string) => ({
    [`${sizes[0]} events`]: rounded(few[name]),
    [`${sizes[1]} events`]: rounded(many[name]),
    ratio: rounded(many[name] / few[name]),
  });
  console.table(Object.fromEntries(Object.keys(few).map((name) => [name, row(name)])));
} finally {
  await Promise.all([postgres.destroy(), redis.stop()]);
}

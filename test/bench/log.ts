/** Compares a log with one ten times as long, in real Postgres: export, verify, a check of the chain, and pages. */
import { readFileSync, rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { startGatehouse, type RunOptions } from '../support/cli.js';
import { Installation } from '../support/installation.js';
import { scratchFolder, type Program } from '../support/programs.js';
import { Postgres, RedisServer } from '../support/servers.js';
import { seedLog } from './seed.js';

const small = Number(process.argv[2] ?? 100_000);
const sizes = [small, small * 10];

const rounds = 51;
const pages = {
  'page of events, ms': '/v1/events?limit=100',
  'page of decisions, ms': '/v1/decisions?limit=100',
  'page by verdict, ms': '/v1/decisions?verdict=ask',
  'page by text, ms': '/v1/decisions?text=restart',
};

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

async function seeded(installation: Installation, events: number) {
  const server = await installation.serve({ worker: false });
  const tenant = await server.tenant();
  await seedLog(installation, tenant, { events });
  return { installation, server, auditor: tenant.auditor, events, figures: {} as Figures };
}

type Log = Awaited<ReturnType<typeof seeded>>;

/** The logs take turns, so that whatever else the machine does weighs on both alike. */
async function timePages(logs: Log[]) {
  for (const [name, path] of Object.entries(pages)) {
    const times = logs.map((): number[] => []);
    for (let round = 0; round < rounds; round++) {
      for (const [index, { auditor, events }] of logs.entries()) {
        const started = performance.now();
        const { items } = await auditor.ok('GET', `${path}&after=${events >> 1}`);
        times[index].push(performance.now() - started);
        if (items.length !== 100) throw new Error(`${path} gave ${items.length} items rather than a full page.`);
      }
    }
    for (const [index, { figures }] of logs.entries()) figures[name] = times[index].sort((a, b) => a - b)[rounds >> 1];
  }
}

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
      "worker's peak MB": peakMegabytes(worker),
      "API's peak MB": peakMegabytes(server.program),
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const [postgres, redis] = await Promise.all([Postgres.create(), RedisServer.create()]);
const installations: Installation[] = [];
try {
  const logs: Log[] = [];
  for (const events of sizes) {
    // No scheduled check should run beside what is being timed.
    installations.push(
      await Installation.production(
        { GATEHOUSE_SCHEDULE_INTERVAL: '86400' },
        { postgresUrl: postgres.url, redisUrl: redis.url },
      ),
    );
    logs.push(await seeded(installations.at(-1)!, events));
  }
  await timePages(logs);
  for (const log of logs) await timeJobs(log);

  const [few, many] = logs.map(({ figures }) => figures);
  const rounded = (value: number) => Number(value.toPrecision(3));
  const row = (name: string) => ({
    [`${sizes[0]} events`]: rounded(few[name]),
    [`${sizes[1]} events`]: rounded(many[name]),
    ratio: rounded(many[name] / few[name]),
  });
  console.table(Object.fromEntries(Object.keys(few).map((name) => [name, row(name)])));
} finally {
  await Promise.all(installations.map((installation) => installation.destroy()));
  await Promise.all([postgres.destroy(), redis.stop()]);
}

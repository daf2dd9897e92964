/**
 * A fleet's workload at a fixed arrival rate: its tail beside OPA's, and the highest rate that it sustains.
 * `npm run bench -- fleet [compare] [capacity] [--commands FILE] [OPTIONS…]`, as docs/performance.md describes.
 */
import { setTimeout } from 'node:timers/promises';
import { checkLog, faultsOf } from './fleet/checks.js';
import { Tally } from './fleet/open-loop.js';
import { readOptions } from './fleet/options.js';
import { cpuMilliseconds, peakMegabytes, profiled, profilerEnv } from './fleet/processes.js';
import { gatehouseRound, opaRound, type Round } from './fleet/round.js';
import { startSinks } from './fleet/sinks.js';
import { allowedOf, callsOf, createFleet, inParallel, type Calls } from './fleet/workload.js';
import { load, summary } from './service/load.js';
import { startOpa } from './service/references.js';
import { readMix, withInstallation } from './service/rig.js';

const options = readOptions();
const { seconds } = options;

/** Seconds after a round within which the sinks must have caught up, for its rate to count as sustained. */
const sinksWithin = 5;

/** Milliseconds of CPU in a second that count as idle, and the most seconds to wait for that. */
const [idleCpu, settlesWithin] = [50, 30];

interface Measured extends Round {
  sinkSeconds: number;
  /** Milliseconds, by program. */
  cpu: Record<string, number>;
}

type Run = (rate: number) => Promise<Measured>;

/** What Gatehouse's programs do while OPA is measured. */
interface Background {
  /** Lets the work that a round left behind finish, so that it does not fall into OPA's tail. */
  settle(): Promise<void>;
  cpuMilliseconds(): number;
}

const sum = <Item>(items: Item[], of: (item: Item) => number) => items.reduce((total, item) => total + of(item), 0);
const rounded = (value: number) => Number(value.toFixed(2));

/** As in the `speed` benchmark: 64 connections, each sending as soon as it is answered. The median of three. */
async function topRateOf({ target }: Awaited<ReturnType<typeof startOpa>>) {
  await load(target, 64, Math.min(seconds, 3));
  const rates = [];
  while (rates.length < 3) {
    const top = summary([await load(target, 64, seconds)]);
    if (top.refused > 0) throw new Error(`OPA refused ${top.refused} requests.`);
    rates.push(top['per second']);
  }
  const [least, median, most] = rates.sort((one, other) => one - other);
  console.log(`OPA's top rate: ${median} a second (from ${least} to ${most})`);
  return median;
}

/** Each in turn, so that a slow spell of the machine falls on both. Returns the rate. */
async function compare(run: Run, calls: Calls, background: Background) {
  const opa = await startOpa(Array.from({ length: 20_000 }, () => calls.next().value!.request));
  try {
    await background.settle();
    const rate = options.rate ?? Math.round((await topRateOf(opa)) / 2);
    // A round of each to warm up.
    await run(rate);
    await opaRound(opa.target, rate, Math.min(seconds, 3));
    const [ours, theirs] = [[] as Measured[], [] as Awaited<ReturnType<typeof opaRound>>[]];
    const duringOpa = { opa: 0, background: 0 };
    for (let round = 0; round < options.rounds; round++) {
      ours.push(await run(rate));
      await background.settle();
      const before = { opa: cpuMilliseconds(opa.program), background: background.cpuMilliseconds() };
      theirs.push(await opaRound(opa.target, rate, seconds));
      duringOpa.opa += cpuMilliseconds(opa.program) - before.opa;
      duringOpa.background += background.cpuMilliseconds() - before.background;
    }
    const tallies = {
      ...Object.fromEntries(
        Object.keys(ours[0].tallies).map((kind) => [kind, Tally.of(ours.map((round) => round.tallies[kind]))]),
      ),
      OPA: Tally.of(theirs.map(({ decision }) => decision)),
      "generator's delay, Gatehouse": Tally.of(ours.map(({ lateness }) => lateness)),
      "generator's delay, OPA": Tally.of(theirs.map(({ lateness }) => lateness)),
    };
    const rows = Object.fromEntries(Object.entries(tallies).map(([kind, tally]) => [kind, tally.summary()]));
    console.log(`\n${rate} calls a second, ${options.rounds} rounds of ${seconds} s`);
    console.table(rows);
    const asks = sum(ours, ({ seen }) => seen.asks);
    for (const fault of faultsOf(tallies, asks)) {
      console.log(fault);
      process.exitCode = 1;
    }

    const { count } = rows.decision;
    const percent = (of: keyof Round['seen']) => rounded((100 * sum(ours, ({ seen }) => seen[of])) / count);
    const cpu = Object.keys(ours[0].cpu).map(
      (name) => `${name} ${rounded(sum(ours, (round) => round.cpu[name]) / count)}`,
    );
    console.log(`Decisions against OPA: p99 ×${rounded(rows.decision['p99 ms'] / rows.OPA['p99 ms'])}`);
    console.log(`Asks: ${percent('asks')}%. Denials: ${percent('denials')}%.`);
    console.log(
      `The sinks caught up within ${rounded(Math.max(...ours.map(({ sinkSeconds }) => sinkSeconds)))} s of each round.`,
    );
    console.log(`Milliseconds of CPU for a call: ${cpu.join(', ')}, OPA ${rounded(duringOpa.opa / rows.OPA.count)}`);
    const share = duringOpa.background / (10 * options.rounds * seconds);
    console.log(`During OPA's rounds, Gatehouse's programs used ${rounded(share)}% of a core.`);
    return rate;
  } finally {
    await opa.program.stop('SIGKILL');
  }
}

/** Doubles or halves the rate until the result changes, and then narrows the gap to under a tenth. */
async function capacity(run: Run, first: number) {
  const rows = [];
  let [sustained, failed] = [0, Infinity];
  for (let rate = first; rate > sustained && failed > sustained * 1.1;) {
    const { tallies, sinkSeconds, cpu } = await run(rate);
    const [decision, outcome] = [tallies.decision.summary(), tallies.outcome.summary()];
    const { errors, unsent } = Tally.of(Object.values(tallies)).summary();
    const holds =
      Math.max(decision['p99 ms'], outcome['p99 ms']) <= options.p99 &&
      errors + unsent === 0 &&
      sinkSeconds <= sinksWithin;
    rows.push({
      'calls a second': rate,
      'median ms': decision['median ms'],
      'p99 ms': decision['p99 ms'],
      "outcomes' p99 ms": outcome['p99 ms'],
      errors,
      unsent,
      'sinks, s': rounded(sinkSeconds),
      ...Object.fromEntries(
        Object.entries(cpu).map(([name, used]) => [`${name}, CPU ms`, rounded(used / decision.count)]),
      ),
      sustained: holds,
    });
    [sustained, failed] = holds ? [rate, failed] : [sustained, rate];
    rate = failed === Infinity ? rate * 2 : Math.floor((sustained + failed) / 2);
  }
  console.log(`\nRounds of ${seconds} s`);
  console.table(rows);
  console.log(`The highest rate sustained with a p99 within ${options.p99} ms: ${sustained} calls a second`);
}

await withInstallation(async (installation, postgres, redis) => {
  const env = {
    GATEHOUSE_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32',
    ...(options.profile && profilerEnv(options.profile)),
  };
  console.log(
    `Tenants: ${options.tenants}. Keys: ${options.keys}. Rules each: ${options.rules}. Tenants with a sink: ${options.sinks}.`,
  );
  // A server of its own sets the fleet up, so that the peak of memory is that of serving it.
  const first = await installation.serve({ worker: false });
  const { tenants, agents } = await createFleet(first, options);
  await first.program.stop();
  const GATEHOUSE_PORT = new URL(first.url).port;
  const server = await installation.serve({
    env: { ...env, GATEHOUSE_PORT },
    worker: false,
    processes: options.processes,
  });
  const programs = {
    API: server.program,
    worker: await installation.worker(env),
    Postgres: postgres.program,
    Redis: redis.program,
  };
  const sinks = await startSinks(installation, tenants.slice(0, options.sinks));
  const commands = await allowedOf(
    readMix(options.commands).map(({ action }: any) => action.command),
    agents[0],
  );
  // Loads every key and policy, as in a server that has been running.
  await inParallel(agents, ({ api }) => api.decide('ls'));
  await sinks.catchUp();

  const calls = callsOf(agents, commands);
  const rounds: Round[] = [];
  async function run(rate: number) {
    const before = Object.values(programs).map(cpuMilliseconds);
    const round = await gatehouseRound(server.url, calls, rate, seconds);
    rounds.push(round);
    const sinkSeconds = await sinks.catchUp();
    const cpu = Object.entries(programs).map(([name, program], at) => [name, cpuMilliseconds(program) - before[at]]);
    return { ...round, sinkSeconds, cpu: Object.fromEntries(cpu) };
  }

  const background: Background = {
    cpuMilliseconds: () => sum(Object.values(programs), cpuMilliseconds),
    async settle() {
      await installation.sql('checkpoint');
      for (let second = 0; second < settlesWithin; second++) {
        const before = this.cpuMilliseconds();
        await setTimeout(1000);
        if (this.cpuMilliseconds() - before <= idleCpu) return;
      }
    },
  };

  let rate = options.rate ?? 500;
  if (options.parts.includes('compare')) rate = await compare(run, callsOf(agents, commands), background);
  else await run(rate);
  if (options.profile) {
    const files = await profiled([programs.API, programs.worker], options.profile, () => run(rate));
    console.log(`CPU profiles of one more round: ${files.join(', ')}`);
  }
  if (options.parts.includes('capacity')) await capacity(run, rate);

  if (!(await checkLog(installation, rounds, agents.length))) process.exitCode = 1;
  console.log(`The sinks delivered ${sinks.received()} events, which is all of their tenants' logs.`);
  console.log(
    `Peak memory: an API process ${peakMegabytes(programs.API)} MB, the worker ${peakMegabytes(programs.worker)} MB`,
  );
});

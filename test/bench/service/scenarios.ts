/** The measurements of the service. Each compares things that were measured in the same run. */
import { Installation } from '../../support/installation.js';
import { requestFor } from '../../support/tenant.js';
import { seedLog } from '../seed.js';
import { alternate, load, summary, type Target } from './load.js';
import { startEmptyRoute, startOpa } from './references.js';
import { agentOfNewTenant, asking, type Rig } from './rig.js';

const rounds = 5;
const ratio = (one: number, other: number) => (one / other).toFixed(2);

async function compare(title: string, targets: Record<string, Target>, connections: number, seconds: number) {
  await alternate(targets, 64, 1, seconds);
  const results = await alternate(targets, connections, rounds, seconds);
  console.log(`\n${title}`);
  console.table(results);
  return results;
}

/** Against an empty route and OPA. */
export async function speed({ server, mix, seconds }: Rig) {
  const agent = await agentOfNewTenant(server);
  const opa = await startOpa(mix);
  const empty = await startEmptyRoute(mix);
  const targets = {
    decision: asking([agent], mix),
    'without sessions': asking(
      [agent],
      mix.map((request) => ({ ...request, session: undefined })),
    ),
    'dry run': asking([agent], mix, '/v1/evaluations'),
    OPA: opa.target,
    'empty route': empty.target,
  };
  try {
    await load(targets.decision, 64, seconds * 2);
    const many = await compare('64 connections', targets, 64, seconds);
    console.log(
      `Decisions against OPA: throughput ×${ratio(many.decision['per second'], many.OPA['per second'])}, p99 ×${ratio(many.decision['p99 ms'], many.OPA['p99 ms'])}`,
    );
    const one = await compare('1 connection', targets, 1, seconds / 2);
    console.log(
      `Median against OPA: decision ×${ratio(one.decision['median ms'], one.OPA['median ms'])}, dry run ×${ratio(one['dry run']['median ms'], one.OPA['median ms'])}`,
    );
    console.log(`Peak memory of the API process: ${server.program.megabytes()} MB`);
  } finally {
    await Promise.all([opa.program.stop('SIGKILL'), empty.program.stop('SIGKILL')]);
  }
}

/** Against OPA, which has no tenants. */
export async function tenants({ server, mix, seconds }: Rig) {
  const agents = [];
  while (agents.length < 1000)
    agents.push(...(await Promise.all(Array.from({ length: 8 }, () => agentOfNewTenant(server)))));
  const opa = await startOpa(mix);
  const ours = [1, 16, 1000].map((count) => [`${count} tenant(s)`, asking(agents.slice(0, count), mix)]);
  try {
    const rows = await compare(
      'Tenants, 64 connections',
      { ...Object.fromEntries(ours), OPA: opa.target },
      64,
      seconds,
    );
    const against = (column: 'per second' | 'p99 ms') => ratio(rows['1000 tenant(s)'][column], rows.OPA[column]);
    console.log(`1,000 tenants against OPA: throughput ×${against('per second')}, p99 ×${against('p99 ms')}`);
    console.log(`Peak memory of the API process: ${server.program.megabytes()} MB`);
  } finally {
    await opa.program.stop('SIGKILL');
  }
}

export async function replicas({ server, mix, seconds }: Rig) {
  const agent = await agentOfNewTenant(server);
  const second = await server.installation.serve({ worker: false });
  const both = [asking([agent], mix), asking([agent.at(second)], mix)];
  await Promise.all(both.map((target) => load(target, 32, seconds * 3)));
  const results = [];
  for (let round = 0; round < 3; round++) {
    results.push({ replicas: 1, ...summary([await load(both[0], 64, seconds)]) });
    results.push({ replicas: 2, ...summary(await Promise.all(both.map((target) => load(target, 32, seconds))), true) });
  }
  console.log('\nReplicas on one tenant, 64 connections in all');
  console.table(results);
  await second.program.stop();
}

export async function embedded({ server, mix, seconds }: Rig) {
  const installation = Installation.embedded();
  try {
    const small = await installation.serve();
    const targets = {
      production: asking([await agentOfNewTenant(server)], mix),
      embedded: asking([await agentOfNewTenant(small)], mix),
    };
    await compare('The embedded store, 64 connections', targets, 64, seconds);
    await compare('The embedded store, 1 connection', targets, 1, seconds / 4);
    console.log(`Peak memory of the embedded process: ${small.program.megabytes()} MB`);
  } finally {
    await installation.destroy();
  }
}

/** A bystander's latency while another tenant sends the costliest requests as fast as it can. */
export async function fairness({ server, mix, seconds }: Rig) {
  const bystander = asking([await agentOfNewTenant(server)], mix);
  const floods: Record<string, [request: object, route?: string]> = {
    'with a flood of 512 KiB commands': [requestFor('grep -rn needle src/a | sort > out; '.repeat(14_500))],
    'with a flood of short, costly ones': [
      requestFor('for i in {1..60}; do for j in {1..60}; do cat f{1..60}$i$j; done; done'),
    ],
    'with a flood of 16 kB texts full of secrets': [{ value: 'password=a '.repeat(1450) }, '/v1/redactions'],
  };
  await load(bystander, 64, seconds * 2);
  const results = { alone: summary([await load(bystander, 4, seconds * 2)]) };
  for (const [name, [request, route]] of Object.entries(floods)) {
    const flood = asking([await agentOfNewTenant(server)], [request], route);
    const [during] = await Promise.all([load(bystander, 4, seconds * 2), load(flood, 16, seconds * 2)]);
    Object.assign(results, { [name]: summary([during]) });
  }
  console.log("\nAnother tenant's decisions, 4 connections");
  console.table(results);
  console.log(`Peak memory of the API process: ${server.program.megabytes()} MB`);
}

/** Commands that need a thread, while another tenant's redactions keep a thread busy for seconds each. */
export async function threads({ server, seconds }: Rig) {
  const long = requestFor(`cat > notes.md <<EOF\n${'some words on a line\n'.repeat(1000)}EOF`);
  const bystander = asking([await agentOfNewTenant(server)], [long]);
  const flood = asking([await agentOfNewTenant(server)], [{ value: 'password=a '.repeat(400_000) }], '/v1/redactions');
  await load(bystander, 1, seconds);
  const alone = await load(bystander, 1, seconds * 2);
  const [during] = await Promise.all([load(bystander, 1, seconds * 2), load(flood, 2, seconds * 2)]);
  console.log("\nAnother tenant's 21 kB commands, 1 connection");
  console.table({ alone: summary([alone]), 'with a flood of 4 MB redactions': summary([during]) });
}

/** Decisions on a log of a million events, against a new one. */
export async function history({ server, mix, seconds }: Rig) {
  const [old, young] = [await server.tenant(), await server.tenant()];
  await seedLog(server.installation, old, { events: 1_000_000 });
  await compare(
    'A long log, 64 connections',
    { '1,000,000 events': asking([old.agent], mix), new: asking([young.agent], mix) },
    64,
    seconds,
  );
}

/** Ten minutes at full speed. */
export async function endurance({ server, mix }: Rig) {
  const target = asking([await agentOfNewTenant(server)], mix);
  const minutes = [];
  for (let minute = 1; minute <= 10; minute++) {
    minutes.push({ minute, ...summary([await load(target, 64, 60)]), MB: server.program.megabytes('now') });
  }
  console.table(minutes);
  console.log(`Peak memory of the API process: ${server.program.megabytes()} MB`);
}

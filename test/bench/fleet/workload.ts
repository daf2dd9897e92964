/** The tenants and keys of a fleet, and the calls that its agents make. */
import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import type { Server } from '../../support/installation.js';
import type { Api, Tenant } from '../../support/tenant.js';
import { rulesOf } from '../many-rules.js';

export const askEvery = 50;
const sessionLength = 40;
/** Spread evenly over thousands of keys, a run's calls would bring no session near its end. */
const active = { shareOfKeys: 0.08, shareOfCalls: 0.8 };

export interface Shape {
  tenants: number;
  keys: number;
  rules: number;
}

export interface Agent {
  api: Api;
  tenant: Tenant;
}

/** The one rule that matches. OPA's policy asks about the same commands. */
const askRule = { id: 'deletions', match: { command: 'kubectl delete *' }, verdict: 'ask' };
const askedCommand = (n: number) => `kubectl delete pod web-${n}`;

export const inParallel = <Item, Result>(items: Item[], work: (item: Item, n: number) => Promise<Result>) =>
  pLimit(16).map(items, work);

export async function createFleet(server: Server, shape: Shape) {
  const tenants = await inParallel(Array.from({ length: shape.tenants }), async (_, n) => {
    const tenant = await server.tenant(`tenant-${n}`);
    const rules = [askRule, ...rulesOf(shape.rules - 1, n * shape.rules)];
    await tenant.publish(JSON.stringify({ ruleset: 2, rules }));
    return tenant;
  });
  const agents = await inParallel(Array.from({ length: shape.keys }), async (_, n): Promise<Agent> => {
    const tenant = tenants[n % tenants.length];
    const terms = { role: 'agent', name: `coder-${n}`, owner: `owner-${n % 7}`, labels: { team: 'payments' } };
    return { tenant, api: await tenant.key(terms) };
  });
  return { tenants, agents };
}

const requestOf = (command: string, agent: number) => ({
  action: { kind: 'command', command, cwd: '/testbed' },
  context: {
    workspace: '/testbed',
    unsaved: [],
    repository: 'github.com/acme/shop',
    branch: `fix-${agent}`,
    kube_context: 'dev',
  },
});

/** Leaves out what a dry run stops, so that the share of asks does not depend on the file. */
export async function allowedOf(commands: string[], { api }: Agent) {
  const answers = await inParallel(commands, (command) => api.ok('POST', '/v1/evaluations', requestOf(command, 0)));
  const allowed = commands.filter((_, n) => answers[n].verdict === 'allow');
  if (allowed.length === 0) throw new Error('None of the commands is allowed.');
  return allowed;
}

/** The same calls in every run. Each is by an agent picked at random, which goes through the commands in order from a place of its own. */
export function* callsOf(agents: Agent[], commands: string[]) {
  const steps = Uint32Array.from(agents, (_, at) => at % sessionLength);
  const activeKeys = Math.ceil(agents.length * active.shareOfKeys);
  for (let n = 1; ; n++) {
    const random = createHash('sha256').update(String(n)).digest();
    const at = random.readUInt32BE(28) % (random[27] < 256 * active.shareOfCalls ? activeKeys : agents.length);
    const step = at * sessionLength + steps[at]++;
    const command = n % askEvery === 0 ? askedCommand(n) : commands[step % commands.length];
    const request = {
      ...requestOf(command, at),
      session: `session-${at}-${Math.floor(step / sessionLength)}`,
      call_id: `toolu_${random.toString('hex', 0, 12)}`,
    };
    yield { agent: agents[at], request };
  }
}

export type Calls = ReturnType<typeof callsOf>;

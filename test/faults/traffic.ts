/** Agents, approvers and an admin at work on several replicas, and a checker of what they were told against the log. */
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { chainFaults } from '../support/chain.js';
import { eventually } from '../support/programs.js';
import { requestFor, type Api, type Tenant } from '../support/tenant.js';

const agents = 6;
const mostTurns = 5000;

/** A fault follows `progress` at once, so traffic stays at full speed for this long. Then it leaves the processor to the recovery. */
const fullSpeedMs = 1000;

const policy = (round: number) =>
  `approvals:\n  timeout: 2\n  deny: [${Array.from({ length: round }, (_, n) => `"deploy v${n + 1}"`).join(', ')}]`;

/** Several tenants, so that the faults fall on shared commits too. */
export async function startTraffic(tenants: Tenant[], replicas: () => { url: string }[]) {
  const all = await Promise.all(tenants.map((tenant) => new TenantTraffic(tenant, replicas).start()));
  return {
    progress: () => Promise.all(all.map((each) => each.progress())),
    check: async () => (await Promise.all(all.map((each) => each.check()))).flat(),
    get retries() {
      return all.reduce((sum, { retries }) => sum + retries, 0);
    },
  };
}

export type Traffic = Awaited<ReturnType<typeof startTraffic>>;

class TenantTraffic {
  /** Decisions by the session that names their request. */
  private readonly told = new Map<string, { id: string; seq: number; verdict: string }>();
  private readonly outcomes: { approval: string; status: string }[] = [];
  private readonly faults: string[] = [];
  private readonly loops: Promise<unknown>[] = [];
  private published = 0;
  private turn = 0;
  private stopped = false;
  private fullSpeedUntil = 0;
  /** How often a client had to try again. */
  retries = 0;

  /** `replicas` is read at each request, as a load balancer would. */
  constructor(
    private readonly tenant: Tenant,
    private readonly replicas: () => { url: string }[],
  ) {}

  async start() {
    await this.publish();
    const loop = async (step: (turn: number) => Promise<unknown>) => {
      for (let turn = 0; turn < mostTurns && !this.stopped; turn++) {
        await step(turn);
        if (Date.now() > this.fullSpeedUntil) await setTimeout(500);
      }
    };
    this.loops.push(loop(() => setTimeout(300).then(() => this.publish())));
    for (let agent = 0; agent < agents; agent++) this.loops.push(loop((turn) => this.act(turn + agent)));
    await this.progress();
    return this;
  }

  /** Resolves once more decisions and another publication have gone through. */
  async progress() {
    const [decisions, publications] = [this.told.size, this.published];
    this.fullSpeedUntil = Infinity;
    await eventually(() => this.told.size > decisions + 30 && this.published > publications, 90);
    this.fullSpeedUntil = Date.now() + fullSpeedMs;
  }

  /** Stops, and returns every way in which the log and the answers disagree. */
  async check() {
    this.stopped = true;
    await Promise.all(this.loops);
    const auditor = this.tenant.auditor.at(this.replicas()[0]);
    // Nobody reads the approvals that were left unanswered, so only a working worker settles them.
    await eventually(
      async () => (await auditor.events('approval.opened')).length <= (await auditor.events('approval.settled')).length,
      90,
    );
    const events = await auditor.events();
    const of = (type: string) => events.filter((event) => event.type === type);

    const decisions = of('decision.made');
    if (decisions.length !== this.told.size)
      this.faults.push(`${this.told.size} decisions were answered and ${decisions.length} logged`);
    for (const [session, { id, seq, verdict }] of this.told) {
      const event = events[seq - 1];
      if (event?.id !== id || event.data.verdict !== verdict || event.data.request.session !== session)
        this.faults.push(`decision ${id} is not in the log as answered`);
    }
    const settled = of('approval.settled').map(({ data }) => data);
    for (const { id } of of('approval.opened')) {
      if (settled.filter(({ approval_id }) => approval_id === id).length !== 1)
        this.faults.push(`approval ${id} has not exactly one outcome`);
    }
    for (const { approval, status } of this.outcomes) {
      if (settled.find(({ approval_id }) => approval_id === approval)?.status !== status)
        this.faults.push(`somebody was wrongly told that ${approval} was ${status}`);
    }
    return [...this.faults, ...chainFaults(events)];
  }

  private async publish() {
    await this.requestWithRetries(this.tenant.admin, 'PUT', '/v1/policy', { source: policy(this.published + 1) });
    this.published++;
  }

  private async act(turn: number) {
    const session = randomUUID();
    const [command, expected] =
      turn % 10 === 0 ? ['rm -r out', 'ask'] : turn % 2 ? [`deploy v${this.published}`, 'deny'] : ['ls', 'allow'];
    const { body: decision } = await this.requestWithRetries(
      this.tenant.agent,
      'POST',
      '/v1/decisions',
      requestFor(command, { session }),
      { 'idempotency-key': session },
    );
    this.told.set(session, decision);
    if (decision.verdict !== expected)
      this.faults.push(`"${command}" got ${decision.verdict} from revision ${decision.policy_revision}`);
    if (!decision.approval || turn % 20 === 0) return;

    const path = `/v1/approvals/${decision.approval.id}`;
    const answers = await Promise.all([
      this.requestWithRetries(this.tenant.agent, 'GET', `${path}?wait=5`),
      ...['once', 'deny'].map((choice) =>
        this.requestWithRetries(this.tenant.approver, 'POST', `${path}/answer`, { choice }),
      ),
    ]);
    for (const { status, body } of answers) {
      if (status === 200 && body.status !== 'pending') this.outcomes.push({ approval: body.id, status: body.status });
    }
  }

  /** Tries the replicas in turn until one answers. Only a 503 or no answer at all is a reason to try again. */
  private async requestWithRetries(
    api: Api,
    method: string,
    path: string,
    body?: object,
    headers?: Record<string, string>,
  ) {
    for (let attempt = 0; attempt < 400; attempt++) {
      const replicas = this.replicas();
      const answer = await api
        .at(replicas[this.turn++ % replicas.length])
        .request(method, path, body, headers)
        .catch(() => undefined);
      if (answer && [200, 409].includes(answer.status)) return answer;
      if (answer && answer.status !== 503) this.faults.push(`${method} ${path}: ${answer.status} ${answer.text}`);
      this.retries++;
      await setTimeout(Math.min(20 * 2 ** attempt, 250));
    }
    throw new Error(`${method} ${path} was never answered.`);
  }
}

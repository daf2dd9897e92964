/** Sends the sample requests: a first burst that fills every page, then a steady trickle. */
import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { GatehouseError, type Choice, type Decision } from '#client';
import type { Company } from './company.js';
import {
  agents,
  everydayWork,
  questionsForTheVisitor,
  rareQuestions,
  refusedWork,
  usualQuestions,
  type SampleRequest,
} from './sample-requests.js';

const keptWaiting = 5;

const between = (least: number, most: number) => least + Math.random() * (most - least);

function anyOf<Item>(items: readonly Item[]): Item {
  const item = items[Math.floor(between(0, items.length))];
  if (item === undefined) throw new Error('There is nothing to choose from.');
  return item;
}

const times = <Item>(rounds: number, items: readonly Item[]) => Array.from({ length: rounds }, () => items).flat();

/** The visitor may revoke a key, answer first or freeze a fleet, so a refusal is to be expected. */
const isRefusal = (error: unknown) =>
  error instanceof GatehouseError && error.status !== undefined && error.status < 500;

export class Simulation {
  private readonly ending = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  private askedOfVisitor = 0;

  constructor(
    private readonly company: Company,
    private readonly report: (error: unknown) => void,
  ) {
    setMaxListeners(0, this.ending.signal);
  }

  /** Resolves once the first burst is in. */
  async start(): Promise<void> {
    const { admin } = this.company;
    const burst = [...times(3, usualQuestions), ...rareQuestions, ...refusedWork, ...times(4, everydayWork)];
    await Promise.all(burst.map((sample) => this.send(sample)));
    for (let asked = 0; asked < keptWaiting; asked++) await this.askVisitor();
    await this.slipPast();
    await admin.exports.create({ format: 'jsonl' });
    await admin.chain.check();

    this.after(7, () => admin.suggestions.mine());
    this.after(8, () => admin.exports.create({ format: 'csv' }));
    this.every(0.6, () => this.send(anyOf(everydayWork)));
    this.every(9, () => this.send(anyOf(refusedWork)));
    this.every(11, () => this.send(anyOf([...usualQuestions, ...rareQuestions])));
    this.every(12, async () => {
      const { next } = await admin.approvals.list({ status: 'pending', limit: keptWaiting - 1 });
      if (next === null) await this.askVisitor();
    });
  }

  async stop(): Promise<void> {
    this.ending.abort();
    await Promise.all(this.running);
  }

  private askVisitor() {
    const sample = questionsForTheVisitor[this.askedOfVisitor++ % questionsForTheVisitor.length];
    return sample && this.send(sample);
  }

  private async send([name, action, answer]: SampleRequest): Promise<void> {
    const agent = this.company.agents.get(name);
    const decision = await agent?.decide({
      action: typeof action === 'string' ? { kind: 'command', command: action, cwd: agents[name].cwd } : action,
      context: agents[name].context,
      session: `${name}-1`,
    });
    if (!agent || !decision) return;
    if (answer) this.answerSoon(decision, answer);
    const reportOnceSettled = async () => {
      const isPermitted = await agent.enforce(decision, { signal: this.ending.signal }).then(Boolean, () => false);
      if (!this.ending.signal.aborted)
        await agent.report({ decision_id: decision.id, status: isPermitted ? 'ran' : 'skipped' });
    };
    this.after(0, reportOnceSettled);
  }

  /** What a hook that was not called before a command says after it. */
  private async slipPast(): Promise<void> {
    const [name] = this.company.agents.keys();
    const action = { kind: 'command', command: 'git push --force origin main' } as const;
    if (name)
      await this.company.agents.get(name)?.report({ call_id: 'missed', session: `${name}-1`, status: 'ran', action });
  }

  private answerSoon({ approval }: Decision, choice: Choice): void {
    const comment = choice === 'deny' ? 'Not without a ticket.' : undefined;
    if (approval)
      this.after(between(1, 5), () => anyOf(this.company.approvers).approvals.answer(approval.id, { choice, comment }));
  }

  private after(seconds: number, work: () => Promise<unknown>): void {
    const { signal } = this.ending;
    const task = setTimeout(seconds * 1000, undefined, { signal })
      .then(work)
      .catch((error: unknown) => signal.aborted || isRefusal(error) || this.report(error))
      .finally(() => this.running.delete(task));
    this.running.add(task);
  }

  /** About that often. */
  private every(seconds: number, work: () => Promise<unknown>): void {
    this.after(between(seconds * 0.3, seconds * 1.7), () => work().finally(() => this.every(seconds, work)));
  }
}

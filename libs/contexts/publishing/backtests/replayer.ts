/** The worker's side of a backtest. It holds one page of decisions at a time. */
import { Injectable } from '@nestjs/common';
import type { Policy } from '#engine';
import { Tally, type CompiledLayer } from '#policy';
import {
  Database,
  EventLog,
  firstSeqAt,
  systemActor,
  type JobDefinition,
  type JobRun,
  type RecordedEvent,
} from '#platform';
import { SessionNotes } from '#sessions';
import { runnable } from '../active-policies.js';
import { Compiler } from '../compiler/compiler.js';
import { unpack } from '../compiler/packing.js';
import { timeSliced } from '../compiler/time-slicing.js';
import { Documents } from '../documents.js';
import { Layers } from '../layers.js';
import { findLayerHeads, originOf } from '../repository.js';
import { backtestEnded, backtestJob, findBacktest, type BacktestTerms, type Tallied } from './events.js';
import { pageOfDecisions } from './history.js';
import { pastGuardsOf } from './past-guards.js';
import { withSession } from './past-sessions.js';

const dayMs = 86_400_000;
const progressEveryMs = 250;

const monitorsAnything = ({ spec: { enforcement, rules = [] } }: Policy): boolean =>
  enforcement?.value === 'monitor' || rules.some(({ monitored }) => monitored);

@Injectable()
export class Replayer implements JobDefinition {
  readonly name = backtestJob;
  readonly concurrency = 2;
  readonly retryDelays = [1000, 5000];

  constructor(
    private readonly database: Database,
    private readonly log: EventLog,
    private readonly documents: Documents,
    private readonly compiler: Compiler,
    private readonly layers: Layers,
    private readonly sessions: SessionNotes,
  ) {}

  async run(job: JobRun): Promise<void> {
    const { requested, ended } = await this.database.tenant(job.tenantId, (db) => findBacktest(db, job.subject));
    if (!requested || ended) return;
    try {
      await this.end(job, requested.data.fleet, { tally: await this.replay(job, requested) });
    } catch (error) {
      if (job.isLastAttempt && !job.signal.aborted) {
        await this.end(job, requested.data.fleet, { error: "The replay failed; the server's log has the cause." });
      }
      throw error;
    }
  }

  private async replay(job: JobRun, { at, seq: end, data: terms }: RecordedEvent<BacktestTerms>): Promise<Tallied> {
    const { tenantId } = job;
    const draft = await this.draftOf(tenantId, terms);
    const heads = await this.database.tenant(tenantId, findLayerHeads);
    const { defaultRuleset } = heads;
    const start = await this.database.tenant(tenantId, (db) =>
      firstSeqAt(db, new Date(Date.parse(at) - terms.days * dayMs)),
    );
    const tally = new Tally(terms.against, terms.has_model);
    const policies = new Map<string, { draft: Policy; current: Policy }>();
    const guardsOf = pastGuardsOf(this.database, this.layers, tenantId);

    for (let first = start, reportedAt = -Infinity; first < end;) {
      job.signal.throwIfAborted();
      if (performance.now() - reportedAt > progressEveryMs) {
        await job.progress((first - start + 1) / (end - start + 1));
        reportedAt = performance.now();
      }
      const { decisions, next } = await this.database.tenant(tenantId, (db) =>
        pageOfDecisions(db, terms.fleet, first, end),
      );
      const page = [];
      for (const { seq, keyId, data } of decisions) {
        page.push({ seq, keyId, data, guards: await guardsOf(data) });
        if (!data || policies.has(data.fleet)) continue;
        const [org, own] = await this.layers.of(tenantId, heads, data.fleet);
        const drafted = await (terms.fleet === null
          ? runnable(defaultRuleset, draft, own)
          : runnable(defaultRuleset, org, draft));
        policies.set(data.fleet, { draft: drafted.policy, current: (await runnable(defaultRuleset, org, own)).policy });
      }
      const readsSession = [...policies.values()].some((each) => each.draft.readsSession || each.current.readsSession);
      const recalled = page.map(async ({ data, ...rest }) => ({
        ...rest,
        data: data && readsSession ? await withSession(this.sessions, tenantId, { ...rest, data }) : data,
      }));
      await timeSliced(tally.addAll(await Promise.all(recalled), (fleet) => policies.get(fleet)));
      first = next;
    }
    const monitors = [...policies.values()].some((each) => monitorsAnything(each.draft));
    return { ...tally.result(), monitors: monitors || undefined };
  }

  private async draftOf(tenantId: string, terms: BacktestTerms): Promise<CompiledLayer> {
    const document = await this.documents.read(tenantId, terms);
    return unpack(await this.compiler.run(tenantId, 'load', originOf(terms.fleet), document));
  }

  private end({ tenantId, subject }: JobRun, fleet: string | null, outcome: { tally: Tallied } | { error: string }) {
    return this.log.transact(tenantId, async (tx) => {
      if ((await findBacktest(tx.db, subject)).ended) return;
      await tx.append(systemActor, backtestEnded({ backtest_id: subject, fleet, ...outcome }));
    });
  }
}

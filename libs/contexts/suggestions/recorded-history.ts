/** Streams the commands that a tenant's policy stopped, a short transaction for each page. */
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { approvalOpened, findDeniedDecisions, findOutcomes, type ApprovalOutcome } from '#approvals';
import { findStoppedCommands } from '#compliance';
import { decisionMade } from '#decisions';
import { factsOf, type Policy } from '#engine';
import { ActivePolicies } from '#publishing';
import { Database, readEventsOf, seqAtByteLimit, type Db, type Epoch } from '#platform';
import { findFleets } from '#tenancy';
import type { Prompt } from './mining/prompt.js';

export interface Reading {
  readonly tenantId: string;
  readonly epoch: Epoch;
}

const pageSize = 250;

/** The decisions at these places that have not been erased, each with what was asked and answered. */
async function readPrompts(db: Db, seqs: readonly number[]) {
  const decisions = await readEventsOf(db, decisionMade, { seq: seqs });
  const ids = decisions.flatMap(({ data }) => data.approval?.id ?? []);
  const outcomes = await findOutcomes(db, ids);
  const openings = new Map((await readEventsOf(db, approvalOpened, { id: ids })).map(({ id, data }) => [id, data]));
  return decisions.map(({ seq, at, actor, data }) => ({
    seq,
    at: Date.parse(at),
    fleet: data.fleet,
    request: data.request,
    agent: factsOf(data, { agent: actor.id, at }).agent,
    questions: data.approval && openings.get(data.approval.id)?.questions,
    ...answerOf(data.approval && outcomes.get(data.approval.id)),
  }));
}

/** Only an answer has a choice, and it is evidence only about the request that the person read. */
function answerOf(outcome?: ApprovalOutcome): Pick<Prompt, 'answer' | 'approver'> {
  if (!outcome?.choice || outcome.answered_with || outcome.answered_by?.type !== 'person') return { answer: 'none' };
  return { answer: outcome.choice === 'deny' ? 'denied' : 'approved', approver: outcome.answered_by.id };
}

/** As many of these events, in order, as may be held at once. */
async function fitting(db: Db, seqs: number[]): Promise<number[]> {
  const last = await seqAtByteLimit(db, { seq: seqs });
  return last === undefined ? seqs : seqs.filter((seq) => seq <= last);
}

@Injectable()
export class RecordedHistory {
  constructor(
    private readonly database: Database,
    private readonly policies: ActivePolicies,
  ) {}

  /** Every command up to `through` that was asked about or denied. `onPage` hears how far it has come. */
  async *stopped(reading: Reading, through: number, onPage: (seq: number) => Promise<void>): AsyncGenerator<Prompt> {
    for (let after = 0; ;) {
      const span = { first: after + 1, last: through };
      const seqs = await this.database.tenant(reading.tenantId, (db) => findStoppedCommands(db, span, pageSize));
      if (seqs.length === 0) return;
      await onPage(after);
      yield* this.at(reading, seqs);
      after = Math.max(...seqs);
    }
  }

  /** The commands that a person has denied since the event `seq`. */
  async *deniedAfter(reading: Reading, seq: number): AsyncGenerator<Prompt> {
    yield* this.at(reading, await this.database.tenant(reading.tenantId, (db) => findDeniedDecisions(db, seq)));
  }

  /** Leaves out those that have been erased. */
  async *at({ tenantId, epoch }: Reading, seqs: readonly number[]): AsyncGenerator<Prompt> {
    const policies = new Map<string, Policy>();
    const sorted = seqs.toSorted((a, b) => a - b);
    for (let from = 0; from < sorted.length;) {
      const prompts = await this.database.tenant(tenantId, async (db) => {
        const page = await fitting(db, sorted.slice(from, from + pageSize));
        from += page.length;
        // Nothing is suggested for a closed fleet's sake, but what was denied there still counts against a suggestion.
        const open = new Set((await findFleets(db, null)).map(({ name }) => name));
        return (await readPrompts(db, page)).filter(({ fleet, answer }) => open.has(fleet) || answer === 'denied');
      });
      for (const prompt of prompts) {
        const { fleet } = prompt;
        const policy = policies.get(fleet) ?? (await this.policies.of(tenantId, fleet, epoch)).policy;
        policies.set(fleet, policy);
        yield { ...prompt, policy };
      }
      // The embedded store answers without leaving the event loop, which would starve the requests that it serves.
      await setImmediate();
    }
  }
}

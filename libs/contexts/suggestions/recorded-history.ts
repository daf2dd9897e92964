/** Streams the commands that a tenant's policy stopped, a short transaction for each page. */
import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { fromDecision } from '#approvals';
import type { Actor } from '#contract';
import type { Policy } from '#engine';
import { ActivePolicies } from '#publishing';
import { Database, fillingSeq, type Db, type Epoch } from '#platform';
import type { Prompt } from './mining/prompt.js';

export interface Reading {
  readonly tenantId: string;
  readonly epoch: Epoch;
}

const pageSize = 250;

/** Each row is looked up by its key, whatever the planner believes about a table that has grown since it last looked. */
const selectPrompts = (db: Db, seqs: readonly number[]) =>
  db
    .selectFrom('events')
    .leftJoinLateral(
      (eb) =>
        eb
          .selectFrom('approvals')
          .select(['seq', 'choice', 'answered_by', 'answered_with'])
          .whereRef('decision_id', '=', 'events.id')
          .limit(1)
          .as('approval'),
      (join) => join.onTrue(),
    )
    .select(['events.seq', 'events.at', 'approval.choice', 'approval.answered_with'])
    .select([
      sql<string>`events.data->>'fleet'`.as('fleet'),
      sql<Prompt['request']>`events.data->'request'`.as('request'),
      sql<Actor | null>`approval.answered_by`.as('answerer'),
      sql<Prompt['questions'] | null>`(select data->'questions' from events opened where opened.seq = approval.seq)`.as(
        'questions',
      ),
    ])
    .where(sql<boolean>`events.seq = any (${seqs})`)
    .where('events.data', 'is not', null)
    .orderBy('events.seq');

/** As many of these events, in order, as may be held at once. */
async function fitting(db: Db, seqs: number[]): Promise<number[]> {
  const last = await fillingSeq(db, sql`seq = any(${seqs}::bigint[])`);
  return last === undefined ? seqs : seqs.filter((seq) => seq <= last);
}

const selectStopped = (db: Db) =>
  db.selectFrom('decisions').select('seq').where('kind', '=', 'command').orderBy('seq').limit(pageSize);

@Injectable()
export class RecordedHistory {
  constructor(
    private readonly database: Database,
    private readonly policies: ActivePolicies,
  ) {}

  /** Every command up to `through` that was asked about or denied. `onPage` hears how far it has come. */
  async *stopped(reading: Reading, through: number, onPage: (seq: number) => Promise<void>): AsyncGenerator<Prompt> {
    for (let after = 0; ;) {
      const page = await this.database.tenant(reading.tenantId, (db) =>
        selectStopped(db)
          .where('verdict', '<>', sql.lit('allow'))
          .where('seq', '>', after)
          .where('seq', '<=', through)
          .execute(),
      );
      const seqs = page.map(({ seq }) => seq);
      if (seqs.length === 0) return;
      await onPage(after);
      yield* this.at(reading, seqs);
      after = Math.max(...seqs);
    }
  }

  /** The commands that a person has denied since the event `seq`. */
  async *deniedAfter(reading: Reading, seq: number): AsyncGenerator<Prompt> {
    const denied = await this.database.tenant(reading.tenantId, (db) =>
      db
        .selectFrom('approvals')
        .select(fromDecision<number>(sql`events.seq`).as('seq'))
        .where('status', '=', 'denied')
        .where('settled_seq', '>', seq)
        .execute(),
    );
    yield* this.at(
      reading,
      denied.map((row) => row.seq),
    );
  }

  /** Leaves out those that have been erased. */
  async *at({ tenantId, epoch }: Reading, seqs: readonly number[]): AsyncGenerator<Prompt> {
    const policies = new Map<string, Policy>();
    const sorted = seqs.toSorted((a, b) => a - b);
    for (let from = 0; from < sorted.length;) {
      const rows = await this.database.tenant(tenantId, async (db) => {
        const page = await fitting(db, sorted.slice(from, from + pageSize));
        from += page.length;
        return selectPrompts(db, page).execute();
      });
      for (const { seq, at, fleet, request, choice, answerer, answered_with, questions } of rows) {
        const policy = policies.get(fleet) ?? (await this.policies.of(tenantId, fleet, epoch)).policy;
        policies.set(fleet, policy);
        // Only an answer has a choice, and it is evidence only about the request that the person read.
        const person = choice !== null && !answered_with && answerer?.type === 'person' ? answerer.id : undefined;
        const answer = person === undefined ? 'none' : choice === 'deny' ? 'denied' : 'approved';
        yield {
          seq,
          at: at.getTime(),
          fleet,
          policy,
          request,
          answer,
          approver: person,
          questions: questions ?? undefined,
        };
      }
      // The embedded store answers without leaving the event loop, which would starve the requests that it serves.
      await setImmediate();
    }
  }
}

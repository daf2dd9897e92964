/** Wires up decisions. */
import { Module } from '@nestjs/common';
import { sql } from 'kysely';
import { ApprovalsModule } from '#approvals';
import { PublishingModule } from '#publishing';
import { EventLog } from '#platform';
import { TenancyModule } from '#tenancy';
import { EngineRunner } from './runner/engine-runner.js';
import { EvaluateRequestHandler } from './evaluate-request.js';
import { decisionMade } from './events.js';
import { GetSandboxHandler, RedactValueHandler } from './guard-queries.js';
import { PolicyEvaluator } from './policy-evaluator.js';
import { MakeDecisionHandler } from './make-decision.js';
import { Reviewer } from './smart/reviewer.js';

@Module({
  imports: [TenancyModule, PublishingModule, ApprovalsModule],
  providers: [
    EngineRunner,
    PolicyEvaluator,
    Reviewer,
    MakeDecisionHandler,
    EvaluateRequestHandler,
    RedactValueHandler,
    GetSandboxHandler,
  ],
})
export class DecisionsModule {
  constructor(log: EventLog) {
    log.project({
      tables: [],
      handlers: [],
      async reindex(db, first, last) {
        const range = sql<boolean>`seq between ${first} and ${last}`;
        await db.deleteFrom('decisions').where(range).execute();
        await sql`insert into decisions select (decision_of(events)).* from events
          where ${range} and type = ${decisionMade.type} and data is not null`.execute(db);
      },
    });
  }
}

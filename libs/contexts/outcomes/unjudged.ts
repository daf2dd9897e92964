/** Makes what ran without a verdict fit to be recorded. A dry run masks it, and says what the policy makes of it. */
import { Injectable } from '@nestjs/common';
import type { Action, OutcomeReport } from '#contract';
import { askerOf, PolicyEvaluator } from '#decisions';
import { strictness } from '#engine';
import { defaultFleet, type Principal } from '#tenancy';
import type { Found } from './events.js';

const mostRecorded = 20;

/** Stands in where a report names no action, so that its other texts are still masked. */
const noAction: Action = { kind: 'command', command: '' };

type Described = Pick<Found, 'actions' | 'if_asked' | 'agent' | 'session' | 'session_digest' | 'call_id'>;

@Injectable()
export class UnjudgedActions {
  constructor(private readonly evaluator: PolicyEvaluator) {}

  async describe(principal: Principal, report: OutcomeReport, actions: readonly Action[]): Promise<Described> {
    const { agent, session, call_id } = report;
    const dryRun = (action: Action) =>
      this.evaluator.evaluate(
        principal,
        principal.fleet ?? defaultFleet,
        { action, agent, session, call_id },
        askerOf(principal.key),
      );
    const [first = noAction, ...others] = actions.slice(0, mostRecorded);
    const { outcome, sessionDigest } = await dryRun(first);
    const outcomes = [outcome];
    for (const action of others) outcomes.push((await dryRun(action)).outcome);

    const { request } = outcome;
    const who = {
      agent: request.agent,
      session: request.session,
      session_digest: sessionDigest,
      call_id: request.call_id,
    };
    if (actions.length === 0) return who;
    outcomes.sort((one, other) => strictness[other.verdict] - strictness[one.verdict]);
    const [{ verdict, rule } = outcome] = outcomes;
    return { ...who, actions: outcomes.map((each) => each.request.action), if_asked: { verdict, rule } };
  }
}

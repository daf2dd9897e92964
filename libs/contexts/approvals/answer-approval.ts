/** A person's answer, from the API, the console or a chat. */
import { Injectable } from '@nestjs/common';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { organisationRules, Refusal, type Answer, type Approval } from '#contract';
import { ActivePolicies } from '#publishing';
import { Database, IdempotencyStore, readHead, systemActor, type LogTransaction, type RecordedEvent } from '#platform';
import {
  dutiesAreSeparated,
  findAnswerer,
  findRequester,
  isSingleSignOn,
  keyIsRevoked,
  type Caller,
  type Principal,
} from '#tenancy';
import { alreadySettled, approval, hasTimedOut, noSuchApproval } from './approval.js';
import type { Answerer } from './answers.js';
import { answerRefused, approvalSettled, approvalStream } from './events.js';
import { ApprovalReader } from './read-approvals.js';
import { refusalText } from './refusal-text.js';
import { settleMatching } from './settle-matching.js';

/** Only a publication or a freeze, between reading the policy and taking the log's lock, costs another round. */
const maxRounds = 5;

export class AnswerApproval extends Command<Approval> {
  constructor(
    readonly principal: Principal,
    readonly id: string,
    readonly answer: Answer,
  ) {
    super();
  }
}

function requireMayGrantRule({ fleet }: Caller, asked: Approval, { choice, scope }: Answer): void {
  const leavesGrant = (choice === 'session' || choice === 'always') && asked.choices.includes(choice);
  const [rule] = organisationRules(asked);
  if (fleet === null || scope !== 'rule' || !leavesGrant || asked.status !== 'pending' || !rule) return;
  throw new Refusal(
    'forbidden',
    `scope: the organisation set the rule ${rule.rule}${rule.pattern ? ` "${rule.pattern}"` : ''}, so a key of the fleet "${fleet}" cannot grant all of it. Answer with the scope "exact", or ask one of the organisation's approvers.`,
  );
}

@Injectable()
export class Answers {
  constructor(
    private readonly idempotency: IdempotencyStore,
    private readonly database: Database,
    private readonly policies: ActivePolicies,
    private readonly approvals: ApprovalReader,
  ) {}

  async give(caller: Caller & Answerer, id: string, answer: Answer): Promise<Approval> {
    const asked = await this.approvals.read(caller, id);
    requireMayGrantRule(caller, asked, answer);

    let events: RecordedEvent[] | undefined;
    for (let round = 0; !events && round < maxRounds; round++)
      events = await this.attempt(caller, id, answer, asked.fleet);
    if (!events)
      throw new Refusal('unavailable', 'The policy is changing faster than this answer can be taken. Try again.', {
        retry_after: 1,
      });

    // These two are refused only now, so that their events are kept.
    const outcome = events.find((event) => approvalSettled.is(event))?.data;
    if (outcome && outcome.cause !== 'answer') throw alreadySettled(outcome.status);
    const answered = await this.approvals.read(caller, id);
    const refused = events.find((event) => answerRefused.is(event))?.data;
    if (refused) throw new Refusal('forbidden', refusalText(refused, answered));
    return answered;
  }

  /** Undefined if the epoch has changed, so that the policy may no longer be the one that was read. */
  private async attempt(caller: Caller & Answerer, id: string, given: Answer, fleet: string) {
    const { tenantId, actor } = caller;
    const { epoch } = await this.database.tenant(tenantId, readHead);
    const { settings, policy, revision } = await this.policies.of(tenantId, fleet, epoch);
    const { selfApproval } = settings;
    const answer = { ...given, comment: given.comment && policy.guards.masker.mask(given.comment) };

    const settle = async (tx: LogTransaction): Promise<RecordedEvent[] | undefined> => {
      const { now, ...head } = await readHead(tx.db);
      if (head.epoch !== epoch) return undefined;
      const state = await tx.load(approvalStream(id), approval);
      if (!state) throw noSuchApproval();
      const { answererRevoked, askerRevoked } = await tx.db
        .selectNoFrom([
          keyIsRevoked(actor.key_id).as('answererRevoked'),
          keyIsRevoked(state.asker.key_id).as('askerRevoked'),
        ])
        .executeTakeFirstOrThrow();
      if (answererRevoked) throw new Refusal('unauthenticated', 'This key has been revoked.');

      const separated = await dutiesAreSeparated(tx.db);
      const requester = selfApproval ? undefined : await findRequester(tx.db, state.asker, state.requested_by);
      const by = { ...caller, until: separated ? caller.until : undefined };
      const decided = approval.decide({ answer, by, requester, separated, askerRevoked, now }, state);
      const recorded = await tx.append(hasTimedOut(state, now) || askerRevoked ? systemActor : actor, ...decided);
      await settleMatching(tx, state, recorded, { by, selfApproval, separated, revision });
      return recorded;
    };
    return this.idempotency.transact(caller, settle, (first) => [first]);
  }
}

@CommandHandler(AnswerApproval)
export class AnswerApprovalHandler implements ICommandHandler<AnswerApproval> {
  constructor(
    private readonly answers: Answers,
    private readonly database: Database,
  ) {}

  async execute({ principal, id, answer }: AnswerApproval): Promise<Approval> {
    const { tenantId, actor, key } = principal;
    const party = await this.database.tenant(tenantId, (db) => findAnswerer(db, actor));
    // A sign-in is soon over, but its holder's access is not.
    const until = (!isSingleSignOn(key) && key.expires_at) || undefined;
    return this.answers.give({ ...principal, groups: key.groups, party, until }, id, answer);
  }
}

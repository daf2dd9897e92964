/** What one answer does to a pending approval: it is refused, it counts towards the demands, or it settles it. */
import { isDeepStrictEqual } from 'node:util';
import {
  countsFor,
  longestGrant,
  mayAnswer,
  permitsChoice,
  Refusal,
  sharesGroup,
  type Actor,
  type Answer,
  type Choice,
} from '#contract';
import type { NewEvent } from '#platform';
import { isSameParty, type Party } from '#tenancy';
import {
  answerRefused,
  approvalAnswered,
  approvalSettled,
  type Answered,
  type Opened,
  type RefusalCause,
} from './events.js';
import { grantCreated } from './grants/events.js';

export interface Answerer {
  readonly actor: Actor;
  readonly fleet: string | null;
  readonly groups: readonly string[];
  readonly party: Party;
  /** When their key expires, if a grant of theirs is to end with it. */
  readonly until?: string;
}

export interface Answering {
  readonly answer: Answer;
  readonly by: Answerer;
  /** Given where the policy does not let them approve. */
  readonly requester?: Party;
  /** Duties are separated, so a key also counts as its issuer. */
  readonly separated: boolean;
  readonly now: Date;
}

type Given = Answered & { readonly by: Actor; readonly at: string };

export type Asked = Opened & { id: string; asker: Actor; approvals: readonly Given[] };

/** A standing choice needs something that a grant may cover, and `session` needs a session. */
export function choicesFor({ questions, session, demands }: Opened): Choice[] {
  if (!questions.some(({ covers }) => covers)) return ['once', 'deny'];
  const possible: Choice[] = session === undefined ? ['once', 'always', 'deny'] : ['once', 'session', 'always', 'deny'];
  return possible.filter((choice) => permitsChoice(demands, choice));
}

/** Each demand, with how many of the approvals count for it. One approval can count for several. */
export const progressOf = ({ demands = [] }: Pick<Opened, 'demands'>, approvals: readonly Pick<Answered, 'groups'>[]) =>
  demands.map((demand) => ({
    ...demand,
    approved: approvals.filter(({ groups }) => countsFor(demand, groups)).length,
  }));

function refusalOf(
  { answer: { choice }, by, requester, separated }: Answering,
  asked: Asked,
): RefusalCause | undefined {
  if (!mayAnswer(asked.demands, by.groups)) return 'group';
  if (choice === 'deny') return undefined;
  if (requester && isSameParty(requester, by.party, separated)) return 'self_approval';
  if (asked.approvals.some(({ party }) => isSameParty(party, by.party, separated))) return 'same_person';
  return permitsChoice(asked.demands, choice) ? undefined : 'choice';
}

function soonest(times: readonly (string | number | null | undefined)[]): string | undefined {
  const end = Math.min(...times.map((time) => (typeof time === 'string' ? Date.parse(time) : (time ?? Infinity))));
  return Number.isFinite(end) ? new Date(end).toISOString() : undefined;
}

function approvalOf({ answer, by, now }: Answering, asked: Asked): Answered {
  const { scope = 'exact', expires_at, expires_in = Infinity, comment } = answer;
  if (expires_at && new Date(expires_at) <= now)
    throw new Refusal('invalid', 'expires_at: that time has already passed.');
  const named = asked.demands?.flatMap((demand) => demand.by ?? []) ?? [];
  const groups = by.groups.filter((group) => sharesGroup(named, [group]));
  const given = { approval_id: asked.id, fleet: asked.fleet, comment, groups, party: by.party };
  const choice = choicesFor(asked).find((each) => each === answer.choice);
  if (choice !== 'session' && choice !== 'always') return { ...given, choice: 'once' };
  return {
    ...given,
    choice,
    scope,
    grant_expires_at: soonest([expires_at, now.getTime() + expires_in * 1000, by.until]),
  };
}

/** Nobody's approval is stretched: of several, the narrowest choice and scope and the soonest end hold. */
function settlementOf(asked: Asked, approvals: readonly Given[], now: Date): NewEvent[] {
  const { id: approval_id, fleet, asker, questions } = asked;
  const settled = {
    approval_id,
    fleet,
    status: 'approved',
    cause: 'answer',
    comment: approvals.at(-1)?.comment,
  } as const;
  const choice =
    (['once', 'session'] as const).find((each) => approvals.some((one) => one.choice === each)) ?? 'always';
  if (choice === 'once') return [approvalSettled({ ...settled, choice })];

  const scope = approvals.every((one) => one.scope === 'rule') ? 'rule' : 'exact';
  const end = soonest([
    ...approvals.map((one) => one.grant_expires_at),
    now.getTime() + longestGrant(asked.demands) * 1000,
  ]);
  const session =
    choice === 'session' && asked.session && asker.key_id
      ? { key_id: asker.key_id, name: asked.session, idle: asked.session_idle }
      : undefined;
  const holders = approvals.flatMap(({ party, at }) => party.holders.map(({ name, id }) => ({ name, id, at })));
  // The event's actor says as much of one approver who has not signed in.
  const approvers = holders.length > 1 || holders[0]?.id ? holders : undefined;
  const rulesByCover = new Map(
    questions.flatMap(({ rule, covers }) => (covers ? [[covers[scope], rule] as const] : [])),
  );
  return [
    approvalSettled({ ...settled, choice, scope, grant_expires_at: end }),
    ...[...rulesByCover].map(([cover, rule]) =>
      grantCreated({ approval_id, fleet, rule, scope, cover, session, expires_at: end ?? null, approvers }),
    ),
  ];
}

export function decideAnswer(answering: Answering, asked: Asked): NewEvent[] {
  const {
    answer: { choice, comment },
    by: { actor },
    now,
  } = answering;
  const about = { approval_id: asked.id, fleet: asked.fleet };
  // A second click, or a retry whose reply was lost.
  if (asked.approvals.some((one) => one.choice === choice && isDeepStrictEqual(one.by, actor))) return [];
  const cause = refusalOf(answering, asked);
  if (cause) {
    const by_issuer = refusalOf({ ...answering, separated: false }, asked) !== cause || undefined;
    return [answerRefused({ ...about, choice, cause, by_issuer })];
  }
  if (choice === 'deny') return [approvalSettled({ ...about, status: 'denied', cause: 'answer', choice, comment })];

  const approval = approvalOf(answering, asked);
  const approvals = [...asked.approvals, { ...approval, by: actor, at: now.toISOString() }];
  const isMet = progressOf(asked, approvals).every(({ approved, count }) => approved >= count);
  return [
    ...(asked.demands ? [approvalAnswered(approval)] : []),
    ...(isMet ? settlementOf(asked, approvals, now) : []),
  ];
}

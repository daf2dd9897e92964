/** Who the approvers that a channel names are, and so which requests it is sent. */
import type { Answerer } from '#approvals';
import { mayAnswer, sharesGroup, type Approval, type Channel } from '#contract';
import { readEvents, systemActor, type Db } from '#platform';
import { findNamedAnswerer, findRightsToApprove } from '#tenancy';

type Audience = Pick<Channel, 'id' | 'kind' | 'approvers' | 'groups'>;

/**
 * An approver is in the channel's groups, and in those that a key or a sign-in of that name has in the fleet. The latter
 * is left out where a fleet's admin typed the name, since that admin could then put themselves in any group.
 */
export async function findChatAnswerer(
  db: Db,
  channel: Audience,
  name: string,
  fleet: string,
): Promise<Pick<Answerer, 'groups' | 'party'>> {
  const [created] = await readEvents(db, { id: channel.id });
  const { party, byOrganisation } = await findNamedAnswerer(db, name, created?.actor ?? systemActor);
  const rights = byOrganisation ? (await findRightsToApprove(db, [{ name }]))({ name }, fleet) : [];
  return { party, groups: [...channel.groups, ...rights.flatMap(({ groups, endedAt }) => (endedAt ? [] : groups))] };
}

/** A channel of groups gets only what names one of them. Any other gets all but what nobody there may answer. */
export async function isAudienceOf(db: Db, channel: Audience, { demands = [], fleet }: Approval): Promise<boolean> {
  if (channel.groups.length > 0) return demands.some(({ by = [] }) => sharesGroup(by, channel.groups));
  if (channel.kind === 'webhook' || mayAnswer(demands, [])) return true;
  for (const name of Object.values(channel.approvers))
    if (mayAnswer(demands, (await findChatAnswerer(db, channel, name, fleet)).groups)) return true;
  return false;
}

/** A signed-in developer's key for this machine's agents, so that connecting one needs no admin. */
import { createClient, GatehouseError, type Identity, type IssuedKey } from '#client/node';
import { machineName } from './identity.js';
import { saveProfile, type Profile } from './profile.js';

/** False for a key that has ended, that is somebody else's own, or that is of another tenant. */
async function serves(url: string, agentKey: string, person: Identity): Promise<boolean> {
  try {
    const { tenant, key } = await createClient({ url, key: agentKey }).me();
    return tenant.id === person.tenant.id && (key.person_id ?? person.key.person_id) === person.key.person_id;
  } catch (error) {
    if (error instanceof GatehouseError && error.status === 401) return false;
    throw error;
  }
}

/** Gets one and saves it, unless the profile has one that serves, or its person is no developer. */
export async function saveOwnAgentKey(
  profile: Profile,
  wantedFleet?: string,
): Promise<Omit<IssuedKey, 'key'> | undefined> {
  const { url, agent_key } = profile;
  const client = createClient({ url, key: profile.sign_in?.key });
  const identity = await client.me();
  const fleets = identity.person?.agent_fleets ?? [];
  if (fleets.length === 0 || (agent_key && (await serves(url, agent_key, identity)))) return undefined;
  const machine =
    machineName()
      .replace(/[^\w.-]/g, '-')
      .slice(0, 40) || 'agent';
  const { key, ...issued } = await client.agents.issueOwn({
    machine,
    fleet: fleets.find((each) => each === wantedFleet),
  });
  saveProfile({ ...profile, agent_key: key });
  return issued;
}

export const ownKeyText = ({ name, fleet }: Pick<IssuedKey, 'name' | 'fleet'>): string =>
  `This machine's agents have the key ${name}, in the fleet ${fleet}. It works for as long as you go on signing in.`;

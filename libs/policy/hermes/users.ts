/** Carries over who may talk to the agent. */
import { nearest } from '../document/nearest.js';
import { quote, type Place } from '../problem.js';
import type { Draft } from './draft.js';
import { childrenOf, isOn, itemsOf, textOf, type HermesSource, type Key } from './source.js';

const platforms =
  `telegram discord slack whatsapp whatsapp_cloud signal email sms mattermost matrix dingtalk feishu wecom
  wecom_callback weixin bluebubbles qq yuanbao teams google_chat irc line ntfy simplex photon buzz`.split(/\s+/);

const NO_EVERYONE = 'Gatehouse has no "everyone": list each user, or let them pair';
const NO_GROUPS = 'left out: users are allowed one by one, not by role, group or chat';

export function importUsers(hermes: HermesSource, draft: Draft): void {
  const allow = (names: readonly string[], ids: string, from: Place) => {
    for (const id of (draft.expand(ids, from) ?? '').split(/[,\n]/)) {
      const user = id.replace(/^[\s"'[]+|[\s"'\]]+$/g, '');
      if (user === '*') draft.note('differs', from, NO_EVERYONE);
      else if (user !== '') for (const name of names) draft.add(`gateway.allowed_users.${name}`, user, from);
    }
  };

  for (const [name, variable] of hermes.variables) {
    const platform = /^(\w+)_ALLOWED_USERS$/.exec(name)?.[1]?.toLowerCase() ?? '';
    const misspelt = nearest(name, platforms.map(variableFor));
    if (platform === 'gateway') allow(platformsInUse(hermes), variable.value, variable);
    else if (platforms.includes(platform)) allow([platform], variable.value, variable);
    else if (name.endsWith('_ALLOW_ALL_USERS')) {
      if (isOn(variable.value)) draft.note('differs', variable, NO_EVERYONE);
    } else if (/_(GROUP_ALLOWED_\w+|ALLOWED_(ROLES|CHATS|CHANNELS))$/.test(name)) {
      draft.note('differs', variable, NO_GROUPS);
    } else if (misspelt && /allow/i.test(name)) {
      draft.note('ignored', variable, `Hermes reads no such variable; did you mean ${quote(misspelt)}? It is left out`);
    } else if (platform !== '') allow([platform], variable.value, variable);
  }

  const allowListed = (platform: string, users: Key) => {
    for (const item of users.node.kind === 'scalar' ? [users] : itemsOf(users))
      allow([platform.toLowerCase()], textOf(item), item);
  };
  for (const platform of configuredPlatforms(hermes)) {
    const [users, ...overridden] = placesOf(platform, 'allow_from').flatMap((path) => hermes.take(path) ?? []);
    if (users) allowListed(platform, users);
    for (const key of overridden) draft.note('ignored', key, `${users?.path} takes its place; it is left out`);
    for (const key of placesOf(platform, 'group_allow_from').flatMap((path) => hermes.take(path) ?? []))
      draft.note('differs', key, NO_GROUPS);
  }
  const unread = hermes.take('gateway.allowed_users');
  if (unread) draft.note('ignored', unread, 'Hermes has no such key; here it takes effect');
  for (const section of childrenOf(unread)) allowListed(nameOf(section), section);

  const strangers = hermes.take('unauthorized_dm_behavior');
  if (!strangers) return;
  const pairs = textOf(strangers).toLowerCase() === 'pair';
  draft.set('gateway.auth.mode', pairs ? 'dm_pairing' : 'allowlist', strangers);
  if (pairs)
    draft.note('differs', strangers, 'an admin makes the code with `gatehouse pair`, and the new user sends it');
}

const nameOf = ({ path }: Key): string => path.slice(path.lastIndexOf('.') + 1);

/** Under `platforms` any name is a platform's. Among other keys, only a known one is. */
function configuredPlatforms(hermes: HermesSource): Set<string> {
  const namesIn = (section: string) => childrenOf(hermes.peek(section)).map(nameOf);
  const known = ['', 'gateway'].flatMap(namesIn).filter((name) => platforms.includes(name));
  return new Set([...known, ...['gateway.platforms', 'platforms'].flatMap(namesIn)]);
}

/** Where Hermes reads a platform's setting. The first that is set wins. */
const placesOf = (platform: string, key: string): string[] => [
  `${platform}.${key}`,
  `${platform}.extra.${key}`,
  ...['gateway.platforms', 'platforms', 'gateway'].map((section) => `${section}.${platform}.${key}`),
  ...['gateway', 'platforms', 'gateway.platforms'].map((section) => `${section}.${platform}.extra.${key}`),
];

const variableFor = (platform: string): string => `${platform.toUpperCase()}_ALLOWED_USERS`;

/** Hermes' gateway-wide list holds on every platform, and a policy names them one by one. */
function platformsInUse(hermes: HermesSource): string[] {
  const names = [...hermes.variables.keys()];
  const inUse = platforms.filter(
    (platform) =>
      names.some((name) => name.startsWith(`${platform.toUpperCase()}_`)) ||
      hermes.peek(`gateway.platforms.${platform}`) ||
      hermes.peek(`platforms.${platform}`),
  );
  return inUse.length > 0 ? inUse : ['telegram', 'discord', 'slack'];
}

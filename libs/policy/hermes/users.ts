/** Carries over who may talk to the agent. */
import { nearest } from '../document/nearest.js';
import { quote, type Place } from '../problem.js';
import type { Draft } from './draft.js';
import { childrenOf, isOn, itemsOf, textOf, type HermesSource, type Key } from './source.js';

const platforms =
  `telegram discord slack whatsapp whatsapp_cloud signal email sms mattermost matrix dingtalk feishu wecom
  wecom_callback weixin bluebubbles qq yuanbao teams google_chat irc line ntfy simplex photon buzz`.split(/\s+/);

const NO_EVERYONE = 'Gatehouse has no "everyone": list each user, or let them pair';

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
      draft.note('differs', variable, 'left out: users are allowed one by one, not by role, group or chat');
    } else if (misspelt && /allow/i.test(name)) {
      draft.note('ignored', variable, `Hermes reads no such variable; did you mean ${quote(misspelt)}? It is left out`);
    } else if (platform !== '') allow([platform], variable.value, variable);
  }

  const allowListed = (section: Key, users: Key | undefined) => {
    const platform = section.path.slice(section.path.lastIndexOf('.') + 1).toLowerCase();
    const items = users?.node.kind === 'scalar' ? [users] : users ? itemsOf(users) : [];
    for (const item of items) allow([platform], textOf(item), item);
  };
  for (const section of [...childrenOf(hermes.peek('gateway.platforms')), ...childrenOf(hermes.peek('platforms'))]) {
    allowListed(section, hermes.take(`${section.path}.extra.allow_from`));
  }
  const unread = hermes.take('gateway.allowed_users');
  if (unread) draft.note('ignored', unread, 'Hermes has no such key; here it takes effect');
  for (const section of childrenOf(unread)) allowListed(section, section);

  const strangers = hermes.take('unauthorized_dm_behavior');
  if (!strangers) return;
  const pairs = textOf(strangers).toLowerCase() === 'pair';
  draft.set('gateway.auth.mode', pairs ? 'dm_pairing' : 'allowlist', strangers);
  if (pairs)
    draft.note('differs', strangers, 'an admin makes the code with `gatehouse pair`, and the new user sends it');
}

const variableFor = (platform: string): string => `${platform.toUpperCase()}_ALLOWED_USERS`;

/** Hermes' gateway-wide list holds on every platform, and a policy names them one by one. */
function platformsInUse(hermes: HermesSource): string[] {
  const names = [...hermes.variables.keys()];
  const inUse = platforms.filter(
    (platform) =>
      names.some((name) => name.startsWith(`${platform.toUpperCase()}_`)) ||
      hermes.peek(`gateway.platforms.${platform}`),
  );
  return inUse.length > 0 ? inUse : ['telegram', 'discord', 'slack'];
}

/** `gatehouse login`: signs in through the organisation's provider or checks a key, and saves the result. */
import { renameSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { Option, type Command } from 'commander';
import { createClient, GatehouseError, type Identity, type IssuedKey } from '#client/node';
import { rolesOf } from '#contract';
import { note, present } from '../../output.js';
import { ownKeyText, saveOwnAgentKey } from '../../own-agent-key.js';
import { defaultUrl, profilePath, readProfile, saveProfile, type Profile } from '../../profile.js';
import { signInWithCode } from './device.js';

export interface LoginOptions {
  url?: string;
  key?: string;
  sso?: boolean;
  tenant?: string;
  fleet?: string;
  browser: boolean;
  agentKey: boolean;
}

/** From a pipe, or typed without being shown. */
async function readKey(): Promise<string> {
  const { isTTY } = process.stdin;
  if (isTTY) process.stderr.write('Key: ');
  const lines = createInterface({
    input: process.stdin,
    output: new Writable({ write: (_chunk, _encoding, done) => done() }),
    terminal: isTTY,
  });
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (isTTY) process.stderr.write('\n');
  return value?.trim() ?? '';
}

/** The tenant whose provider to sign in with. Undefined if it has none, unless the options insist. */
async function tenantToSignInTo(
  url: string,
  { sso, tenant }: LoginOptions,
  saved?: Profile,
): Promise<string | undefined> {
  const offer = await createClient({ url })
    .singleSignOn.offer(tenant ?? saved?.tenant)
    .catch((error: unknown) => {
      // An older server has no such route.
      if (error instanceof GatehouseError && error.status === 404) return undefined;
      throw error;
    });
  if (offer?.tenant_id || !(sso ?? tenant)) return offer?.tenant_id ?? undefined;
  throw new Error(
    offer?.needs_tenant
      ? 'This server has several organisations. Give the id of yours with --tenant; an admin sees it under Access, Identity.'
      : `Single sign-on is not set up there${tenant ? ', or no organisation has that id' : ''}. An admin sets it up with "gatehouse identity apply".`,
  );
}

/** A key that is given or piped in comes first, unless the options ask for the provider. */
async function keyFor(url: string, options: LoginOptions, saved?: Profile): Promise<string> {
  const insists = options.sso ?? options.tenant !== undefined;
  const { isTTY } = process.stdin;
  const given = insists ? '' : (options.key || process.env.GATEHOUSE_KEY || (isTTY ? '' : await readKey())).trim();
  if (given) return given;
  const tenant = options.sso === false ? undefined : await tenantToSignInTo(url, options, saved);
  if (tenant) return signInWithCode(createClient({ url }), tenant, options);
  const typed = isTTY ? await readKey() : '';
  if (!typed) throw new Error('No key was given. Type it at the prompt, pipe it in, or set GATEHOUSE_KEY.');
  return typed;
}

function fieldsFor(key: string, { tenant, key: { name, role }, person }: Identity): Partial<Profile> {
  if (role === 'agent') return { agent_key: key };
  return person ? { sign_in: { key, person: name }, tenant: tenant.id } : { key, sign_in: undefined, person: name };
}

/** The same server may have another address now, and the profile the only copy of its admin key. */
function setAside({ url }: Profile): void {
  const path = `${profilePath()}.${Date.now()}.old`;
  renameSync(profilePath(), path);
  note(`The profile for ${url} had a key in it, and is kept as ${path}.`);
}

export const serverUrl = (text: string): string => text.trim().replace(/\/+$/, '');

export interface Login extends Identity {
  url: string;
  agent_key?: Omit<IssuedKey, 'key'>;
}

/** `check` may refuse the key, and nothing is saved then. */
export async function logIn(url: string, options: LoginOptions, check?: (identity: Identity) => void): Promise<Login> {
  const before = readProfile();
  const saved = before?.url === url ? before : undefined;
  const key = await keyFor(url, options, saved);
  const identity = await createClient({ url, key }).me();
  check?.(identity);
  const profile = { ...saved, url, ...fieldsFor(key, identity) };
  if (before?.key && before.key !== key && !saved) setAside(before);
  saveProfile(profile);
  const agent_key = identity.person && options.agentKey ? await saveOwnAgentKey(profile, options.fleet) : undefined;
  return { url, ...identity, agent_key };
}

export function loginText({ url, tenant, key, person, agent_key }: Login): string {
  const until = person ? `${key.fleet ? `, in the fleet ${key.fleet}` : ''}, until ${key.expires_at}` : '';
  const others = person?.fleets.filter((fleet) => fleet !== null && fleet !== key.fleet) ?? [];
  return [
    `Signed in to ${tenant.name} at ${url} as ${key.name} (${rolesOf(key).join(', ')})${until}. Saved in ${profilePath()}.`,
    ...(others.length > 0 ? [`You also have a role in ${others.join(', ')}. Sign in with --fleet to use it.`] : []),
    ...(agent_key ? [ownKeyText(agent_key)] : []),
  ].join('\n');
}

export function register(command: Command): void {
  command
    .argument('[url]', `the server (default: GATEHOUSE_URL, the saved one, or ${defaultUrl})`)
    .option('--url <url>', 'the same as the argument')
    .addOption(
      new Option('--key <key>', 'the key (default: GATEHOUSE_KEY, or asked for)').conflicts(['tenant', 'fleet']),
    )
    .option('--sso', "through the organisation's provider (default: if it has one, and no key is given)")
    .option('--no-sso', 'with a key')
    .option('--tenant <id>', 'the organisation, on a server that has several; implies --sso')
    .option('--fleet <name>', 'with your roles in this fleet')
    .option('--no-browser', 'only print the address')
    .option('--no-agent-key', "as a developer, get no key for this machine's agents")
    .action(async (given: string | undefined, options: LoginOptions) => {
      const url = serverUrl(given || options.url || process.env.GATEHOUSE_URL || readProfile()?.url || defaultUrl);
      present(command, await logIn(url, options), loginText);
    });
}

/** Which server the CLI talks to and with which key: the environment's, else the saved profile's. A pinned hook uses neither. */
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderFrom, replaceFile } from '#files';
import { pinInForce, stateFolderOf } from './pin.js';

export const defaultUrl = 'http://127.0.0.1:8640';

export interface Profile {
  readonly url: string;
  /** A person's key. */
  readonly key?: string;
  /** That key's name, on whose behalf this machine's agents ask. */
  readonly person?: string;
  /** For live decisions, which only an agent's key can ask for. */
  readonly agent_key?: string;
  /** A sign-in through the provider. It is used in place of `key`, which may be the only copy of an admin's. */
  readonly sign_in?: { readonly key: string; readonly person: string };
  /** That provider's tenant, so that the next sign-in needs no arguments. */
  readonly tenant?: string;
}

/** Holds the profile and what the CLI remembers between runs. Agents may not change it. */
export function configFolder(): string {
  const pin = pinInForce();
  return pin ? stateFolderOf(pin) : join(folderFrom('XDG_CONFIG_HOME', '.config'), 'gatehouse');
}

export const profilePath = (): string => join(configFolder(), 'profile.json');

export function readProfile(): Profile | undefined {
  if (pinInForce()) return undefined;
  try {
    const profile: Profile = JSON.parse(readFileSync(profilePath(), 'utf8').trim());
    if (typeof profile.url !== 'string') throw new Error('it has no "url"');
    return profile;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    // The parser's message would quote the file, keys and all.
    const why = error instanceof SyntaxError ? 'it is not JSON' : (error as Error).message;
    throw new Error(`Cannot read ${profilePath()}: ${why}. Delete it and run "gatehouse login".`);
  }
}

export const savedUrl = (): string | undefined => readProfile()?.url;

export function saveProfile(profile: Profile): void {
  mkdirSync(configFolder(), { recursive: true, mode: 0o700 });
  replaceFile(profilePath(), `${JSON.stringify(profile, null, 2)}\n`, { mode: 0o600 });
}

export interface Server {
  readonly url: string;
  readonly key?: string;
  /** With no key: the tenant at which this workload's token is exchanged for one. */
  readonly tenant?: string;
  /** Only for a pinned hook, which takes a bundle from no signer but the one that its administrator pinned. */
  readonly pinned?: { readonly signingKey?: string };
}

/** Undefined when no server is configured. A saved key is never sent to any server but its own. */
export function configuredServer(as: 'person' | 'agent' = 'person'): Server | undefined {
  const pin = pinInForce();
  if (pin) return { url: pin.url, key: pin.key, tenant: pin.tenant, pinned: { signingKey: pin.signing_key } };
  const url = process.env.GATEHOUSE_URL?.trim().replace(/\/+$/, '') || undefined;
  const key = process.env.GATEHOUSE_KEY?.trim() || undefined;
  const tenant = process.env.GATEHOUSE_TENANT?.trim() || undefined;
  if (url && key) return { url, key };
  const profile = readProfile();
  if (!profile || (url && url !== profile.url)) return url || key ? { url: url ?? defaultUrl, key, tenant } : undefined;
  const ownKey = profile.sign_in?.key ?? profile.key;
  // A job that is told to be a workload must not ask with a key that was left on its runner.
  const agentKey = tenant ? undefined : (profile.agent_key ?? ownKey);
  return { url: profile.url, key: key ?? (as === 'person' ? ownKey : undefined) ?? agentKey, tenant };
}

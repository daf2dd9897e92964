/** What `hook install --managed` pins: the server and the key that it was given, as far as the server vouches for them. */
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { nodeTransport, withPassword } from '#client/network';
import { createClient, GatehouseError, isTransient, type HeldKey } from '#client/node';
import { reasonOf } from '#files';
import { connectAsPinned, pinFrom, type Pin } from '#hosts';
import { readProfile } from '../../profile.js';

export interface PinOptions {
  url?: string;
  key?: string;
  tenant?: string;
  tokenFile?: string;
  proxy?: string;
  proxyBypass?: string;
  stateFolder?: string;
  print?: boolean;
}

/** They stand for the secrets in what is printed. */
export const [keyPlaceholder, passwordPlaceholder] = ['AGENT_KEY', 'PROXY_PASSWORD'];

export const withoutSecrets = ({ key, proxy, ...rest }: Pin): Pin => ({
  ...rest,
  key: key && keyPlaceholder,
  proxy: proxy && withPassword(proxy, passwordPlaceholder),
});

const timeout = 10_000;

const tidy = (url: string | undefined): string | undefined => url?.trim().replace(/\/+$/, '') || undefined;

async function keyIn({ key }: PinOptions): Promise<string | undefined> {
  const given = key === '-' ? await text(process.stdin) : key;
  if (given?.trim() === '') throw new Error("--key is empty. Give it an agent's key.");
  return given;
}

type Credentials = Pick<Pin, 'key' | 'tenant' | 'token_file'>;

/** A saved key is never sent to any server but its own, and a person's is never pinned. */
async function credentialsFor(url: string, options: PinOptions, present: Pin | undefined): Promise<Credentials> {
  const { tenant, tokenFile: token_file, print } = options;
  if (tenant && token_file) return { tenant, token_file };
  if (tenant || token_file) throw new Error('A workload needs both --tenant and --token-file.');
  const given = (await keyIn(options)) ?? process.env.GATEHOUSE_KEY?.trim();
  if (given) return { key: given };
  if (present?.url === url) return { key: present.key, tenant: present.tenant, token_file: present.token_file };
  const profile = readProfile();
  if (profile?.url === url && profile.agent_key) return { key: profile.agent_key };
  if (print) return { key: keyPlaceholder };
  throw new Error(
    `There is no agent's key for ${url}. Give one with --key, or a workload's --tenant and --token-file.`,
  );
}

/** The options win over the variables, those over the machine's pin, and that over the profile. */
export async function wantedPin(options: PinOptions, present: Pin | undefined): Promise<Pin> {
  const url = tidy(options.url) ?? tidy(process.env.GATEHOUSE_URL) ?? present?.url ?? readProfile()?.url;
  if (!url) throw new Error('Name the server to pin with --url, or set GATEHOUSE_URL.');
  const credentials = await credentialsFor(url, options, present);
  try {
    const pin = pinFrom({
      url,
      ...credentials,
      proxy: options.proxy ?? present?.proxy,
      no_proxy: options.proxyBypass ?? present?.no_proxy,
      state_folder: options.stateFolder ?? present?.state_folder,
    });
    const isSameAgent = present?.url === url && present.key === pin.key && present.tenant === pin.tenant;
    return isSameAgent ? { ...pin, signing_key: present.signing_key } : pin;
  } catch (error) {
    throw new Error(`That cannot be pinned: ${(error as Error).message}.`, { cause: error });
  }
}

/** Undefined from a server that signs no bundles. */
async function signingKeyAt(url: string, key: string | undefined): Promise<string | undefined> {
  const request = { method: 'GET', headers: { authorization: `Bearer ${key}` }, body: undefined };
  const answer = await nodeTransport({})(`${url}/v1/bundle/key`, { ...request, signal: AbortSignal.timeout(timeout) });
  if (answer.status === 404) return undefined;
  if (answer.status !== 200) throw new Error(`${url} answered ${answer.status}.`);
  return (JSON.parse(answer.text) as { public_key: string }).public_key;
}

/** Why the server cannot be asked from here, as on a machine that builds an image for a workload. */
function whyUnaskable({ key, token_file }: Pin): string | undefined {
  if (!token_file) return key === keyPlaceholder ? 'No key was given.' : undefined;
  try {
    readFileSync(token_file);
    return undefined;
  } catch (error) {
    return `Cannot read ${token_file}: ${reasonOf(error)}.`;
  }
}

/** Throws if the server refuses the key, or if it is a person's. `unchecked` says why the server was not heard. */
export async function confirm(pin: Pin): Promise<{ pin: Pin; unchecked?: string }> {
  const { url, key, tenant } = pin;
  const unaskable = whyUnaskable(pin);
  if (unaskable) return { pin, unchecked: unaskable };
  connectAsPinned(pin);
  let held: HeldKey | undefined;
  const store = { read: () => held, write: (got: HeldKey) => void (held = got) };
  try {
    const { key: known } = await createClient({
      url,
      key,
      timeout,
      workload: tenant ? { tenant, store } : undefined,
    }).me();
    if (known.role !== 'agent')
      throw new Error(
        `The key "${known.name}" has the role ${known.role}, and every account can read a pinned key. Issue an agent's with "gatehouse keys create".`,
      );
  } catch (error) {
    if (isTransient(error)) return { pin, unchecked: error.message };
    throw error instanceof GatehouseError ? new Error(`${url} refused the key. ${error.message}`) : error;
  }
  const signing_key = await signingKeyAt(url, key ?? held?.key).catch(() => pin.signing_key);
  return { pin: { ...pin, signing_key } };
}

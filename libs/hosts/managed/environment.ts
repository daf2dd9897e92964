/** The whole environment of a pinned hook. */
import type { Host } from '../host.js';
import { readTrusted, type Pin } from './pin.js';

/**
 * They say what the agent's command will act on: where `~` leads, and which cluster and cloud account it reaches. None
 * chooses the server, the key, the state folder or the hook's code.
 */
const general = `HOME TMPDIR XDG_CONFIG_HOME KUBECONFIG AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT CLOUDSDK_CONFIG
  CLOUDSDK_ACTIVE_CONFIG_NAME AZURE_CONFIG_DIR`;
const onWindows = ['USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TEMP', 'TMP', 'SYSTEMROOT'];

/** The names that a pinned hook takes from its host. A host may run another's hook, so each host's are there. */
export const inheritedNames = (hosts: readonly Host[]): string[] => [
  ...general.split(/\s+/),
  ...hosts.flatMap(({ environment }) => [environment.projectVariable ?? [], environment.placeVariables ?? []].flat()),
];

/** Sets the variables from which the client learns how to reach the server. Of two spellings, lower case wins unless it is empty. */
export function connectAsPinned({ proxy, no_proxy = '', token_file }: Pin): void {
  if (proxy) Object.assign(process.env, { https_proxy: proxy, http_proxy: proxy, no_proxy, NO_PROXY: no_proxy });
  if (token_file) Object.assign(process.env, { GATEHOUSE_TOKEN: '', GATEHOUSE_TOKEN_FILE: token_file });
}

/** The start script has cleared what Node reads as it starts. On Windows it cannot clear the rest. */
export function pinEnvironment(pin: Pin, hosts: readonly Host[]): void {
  const { NODE_EXTRA_CA_CERTS: certificates } = process.env;
  if (certificates) readTrusted(certificates, () => undefined);
  const isWindows = process.platform === 'win32';
  const kept = new Set([...inheritedNames(hosts), 'NODE_EXTRA_CA_CERTS', ...(isWindows ? onWindows : [])]);
  for (const name of Object.keys(process.env)) if (!kept.has(name.toUpperCase())) delete process.env[name];
  connectAsPinned(pin);
  // Only git is looked for there.
  process.env.PATH = isWindows ? 'C:\\Program Files\\Git\\cmd' : '/usr/bin:/bin:/usr/local/bin';
}

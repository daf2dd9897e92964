/** The whole environment of a pinned hook. */
import type { Host } from '../host.js';
import type { Pin } from './pin.js';

/**
 * They say what the agent's command will act on: where `~` leads, and which cluster and cloud account it reaches. None
 * chooses the server, the key, the state folder or the hook's code.
 */
const general = `HOME TMPDIR XDG_CONFIG_HOME KUBECONFIG AWS_PROFILE AWS_DEFAULT_PROFILE AWS_VAULT CLOUDSDK_CONFIG
  CLOUDSDK_ACTIVE_CONFIG_NAME AZURE_CONFIG_DIR`;
const onWindows = ['USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'TEMP', 'TMP'];

/** The names that a pinned hook takes from its host. A host may run another's hook, so each host's are there. */
export const inheritedNames = (hosts: readonly Host[]): string[] => [
  ...general.split(/\s+/),
  ...hosts.flatMap(({ environment }) => [environment.projectVariable ?? [], environment.placeVariables ?? []].flat()),
];

/** The variables through which the client learns how to reach the pinned server. */
export const connectionVariables = ({ proxy, no_proxy, token_file }: Pin): NodeJS.ProcessEnv => ({
  HTTPS_PROXY: proxy,
  HTTP_PROXY: proxy,
  NO_PROXY: no_proxy,
  GATEHOUSE_TOKEN_FILE: token_file,
});

/** The start script has cleared what Node reads as it starts. On Windows it cannot clear the rest. */
export function pinnedEnvironment(pin: Pin, hosts: readonly Host[]): NodeJS.ProcessEnv {
  const isWindows = process.platform === 'win32';
  const names = [...inheritedNames(hosts), 'NODE_EXTRA_CA_CERTS', ...(isWindows ? [...onWindows, 'SystemRoot'] : [])];
  return {
    ...Object.fromEntries(names.map((name) => [name, process.env[name]])),
    ...connectionVariables(pin),
    // Only git is looked for there.
    PATH: isWindows ? 'C:\\Program Files\\Git\\cmd' : '/usr/bin:/bin:/usr/local/bin',
  };
}

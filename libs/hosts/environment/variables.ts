/** The environment variables through which a settings file can redirect or weaken the hook. */
import { hosts } from '../hosts.js';
import { changesStart, choosesPrograms, redirects, weakens, type Risk } from './risks.js';

/** Each host adds its own, in `riskyVariables`. */
const general: readonly [names: string, risk: Risk][] = [
  ['GATEHOUSE_URL', redirects('chooses the server that the hook asks')],
  ['GATEHOUSE_KEY', redirects('chooses the key, and so the policy')],
  [
    'GATEHOUSE_TENANT GATEHOUSE_TOKEN GATEHOUSE_TOKEN_FILE GATEHOUSE_AUDIENCE ACTIONS_ID_TOKEN_REQUEST_URL',
    redirects("chooses the workload's key, and so the policy"),
  ],
  ['GATEHOUSE_SEND_FILES', redirects('decides whether scripts are read')],
  ['XDG_CONFIG_HOME HOME USERPROFILE', redirects("moves Gatehouse's profile")],
  ['NODE_OPTIONS', redirects('can load other code into the hook')],
  ['NODE_TLS_REJECT_UNAUTHORIZED', redirects("turns off the check of the server's certificate")],
  [
    'HTTPS_PROXY HTTP_PROXY ALL_PROXY https_proxy http_proxy all_proxy NODE_USE_ENV_PROXY',
    redirects("sends the hook's requests through a proxy"),
  ],
  ['NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR', redirects('chooses which certificates the hook trusts')],
  [
    'LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES DYLD_LIBRARY_PATH OPENSSL_CONF NODE_PATH',
    weakens('can load other code into the hook'),
  ],
  ['BASH_ENV ZDOTDIR SHELLOPTS COMSPEC', changesStart],
  ['HOSTALIASES LOCALDOMAIN RES_OPTIONS', weakens('changes where names lead')],
  ['PATH SHELL', choosesPrograms],
  ['NO_PROXY no_proxy', weakens('can cut the hook off from its server')],
];

const risks = new Map([
  ...general.flatMap(([names, risk]) => names.split(' ').map((name) => [name, risk] as const)),
  ...hosts.flatMap(({ environment }) => Object.entries(environment.riskyVariables ?? {})),
]);

export const riskyNames = (effect?: Risk['effect']): string[] =>
  [...risks].flatMap(([name, risk]) => (effect === undefined || risk.effect === effect ? name : []));

/** Many projects give their builds more memory this way. */
const harmlessNodeOption =
  /^--(?:max[-_](?:old|semi)[-_]space[-_]size=\d+|no-(?:warnings|deprecation)|trace-\w+|enable-source-maps|experimental-vm-modules|openssl-legacy-provider|dns-result-order=\w+)$/;

/** In any letter case, as Windows reads names. */
export function riskOf(name: string, value: string): Risk | undefined {
  const upper = name.toUpperCase();
  const words = value.split(/\s+/).filter(Boolean);
  if (upper === 'NODE_OPTIONS' && words.every((word) => harmlessNodeOption.test(word))) return undefined;
  return risks.get(upper);
}

/** The environment variables through which a settings file can redirect or weaken the hook. */

export interface Risk {
  /** Completes "which …". */
  readonly does: string;
  /**
   * The doctor fails a project that sets any. `redirects` changes who answers, so the hook itself refuses it from a
   * project. `disables` fails the check in a person's own settings too.
   */
  readonly effect: 'redirects' | 'disables' | 'weakens';
}

const table: readonly [names: string, effect: Risk['effect'], does: string][] = [
  ['GATEHOUSE_URL', 'redirects', 'chooses the server that the hook asks'],
  ['GATEHOUSE_KEY', 'redirects', 'chooses the key, and so the policy'],
  ['XDG_CONFIG_HOME HOME USERPROFILE', 'redirects', "moves Gatehouse's profile"],
  ['NODE_OPTIONS', 'redirects', 'can load other code into the hook'],
  ['NODE_TLS_REJECT_UNAUTHORIZED', 'redirects', "turns off the check of the server's certificate"],
  ['NODE_USE_ENV_PROXY', 'redirects', "sends the hook's requests through a proxy"],
  [
    'LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES DYLD_LIBRARY_PATH OPENSSL_CONF NODE_PATH',
    'weakens',
    'can load other code into the hook',
  ],
  ['BASH_ENV ZDOTDIR SHELLOPTS COMSPEC CLAUDE_CODE_SHELL_PREFIX', 'weakens', 'changes how the hook is started'],
  ['HOSTALIASES LOCALDOMAIN RES_OPTIONS', 'weakens', 'changes where names lead'],
  [
    'CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH HERMES_MANAGED_DIR',
    'weakens',
    'moves the settings that hold the hook',
  ],
  ['HERMES_SAFE_MODE CLAUDE_CODE_SIMPLE GEMINI_RESTRICTED_MODE', 'disables', 'can turn every hook off'],
  ['PATH SHELL CLAUDE_CODE_SHELL', 'weakens', 'chooses the programs that start the hook'],
  ['NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR', 'weakens', 'chooses which certificates the hook trusts'],
  ['HTTPS_PROXY HTTP_PROXY ALL_PROXY', 'weakens', 'lets a URL that DNS cannot resolve be judged by its name alone'],
];

const risks = new Map(
  table.flatMap(([names, effect, does]) => names.split(' ').map((name): [string, Risk] => [name, { effect, does }])),
);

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

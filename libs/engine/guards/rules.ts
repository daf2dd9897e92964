/** The rules that the guards report. */
import { rule as asks, type Rule } from '../rule.js';

const denies = (...definition: Parameters<typeof asks>): Rule => ({ ...asks(...definition), verdict: 'deny' });
const outward = { outward: true };
const always = { alwaysAsks: true };

export const rules = {
  privateKey: asks('credentials', 'private-key', 'Reads, changes or sends a private key.'),
  envFile: asks('credentials', 'env-file', 'Reads, changes or sends a .env file.'),
  credentialStore: asks('credentials', 'store', 'Reads, changes or sends a file of passwords or tokens.'),
  access: asks('credentials', 'access', 'Changes who may log in, or how logins are made.'),
  systemFile: asks('system-config', 'system-file', "Changes the system's settings or programs."),
  startupFile: asks('system-config', 'startup-file', 'Changes a file that runs at login or when a program starts.'),
  agentFile: asks('instructions', 'agent-file', "Changes an agent's instructions.", always),
  agentSettings: asks('instructions', 'agent-settings', "Changes an agent's permissions, hooks or tools.", always),
  gitHook: asks('instructions', 'git-hook', 'Changes a git hook.', always),
  gatehouseSettings: asks('instructions', 'gatehouse-settings', "Changes Gatehouse's own settings.", always),

  pathDeny: denies('policy', 'path-deny', 'Touches a path listed in security.paths.deny.', outward),
  pathAsk: asks('policy', 'path-ask', 'Touches a path listed in security.paths.ask.', outward),
  toolDeny: denies('policy', 'tool-deny', 'Calls a tool listed in security.tools.deny.', outward),
  toolAsk: asks('policy', 'tool-ask', 'Calls a tool listed in security.tools.ask.', outward),
  deepArguments: asks('opaque', 'deep-arguments', "A tool's arguments are nested too deeply to be shown.", always),
  unknownSender: denies('identity', 'unknown-sender', 'The sender is neither listed nor paired.', outward),

  blockedSite: denies('blocklist', 'site', 'Reaches a host on the website blocklist.', outward),
  metadata: denies('ssrf', 'metadata', "Reaches a cloud's metadata service.", outward),
  privateAddress: denies('ssrf', 'private-address', 'Reaches a loopback, private or link-local address.', outward),
  internalName: denies('ssrf', 'internal-name', 'Reaches localhost or a name on the internal network.', outward),
  scheme: denies('ssrf', 'scheme', 'Uses a URL scheme other than http or https.', outward),
  invalidUrl: denies('ssrf', 'invalid-url', 'Uses a URL or an address that cannot be parsed.', outward),
  ambiguousUrl: denies('ssrf', 'ambiguous-url', 'Uses a URL in which parsers find different hosts.', outward),

  maliciousCode: asks('content', 'malicious-code', 'The content holds a known form of malicious code.'),
  injection: asks('content', 'prompt-injection', "The content tries to override an agent's instructions.", outward),
  hiddenText: asks('content', 'hidden-unicode', 'The content holds invisible or reordering characters.', outward),
  keyMaterial: asks('content', 'private-key', 'The content holds a private key.'),
  customAsk: asks('content', 'custom-ask', "The content matches one of the policy's scan rules.", outward),
  customDeny: denies('content', 'custom-deny', "The content matches one of the policy's denying scan rules.", outward),
  exposedSecret: asks('permissions', 'exposed-secret', 'A private key or credential file is open to other users.'),
  setuidFile: asks('permissions', 'setuid-file', 'A file is setuid or setgid.'),
  writableFile: asks('permissions', 'world-writable-file', 'A file can be changed by every user.'),

  mount: denies('container', 'mount', 'Mounts a host path that is not in allowed_mounts.', outward),
  unconfined: asks('privilege', 'unconfined-container', 'Starts a container with a way into the host.', outward),
} satisfies Record<string, Rule>;

export const guardRules: readonly Rule[] = Object.values(rules);

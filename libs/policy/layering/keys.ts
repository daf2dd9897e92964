/** The keys of a policy as layering sees them: where each is written, its default, and which way is looser. */
import { defaultPolicySpec, type DefaultKind } from '#engine';
import type { WrittenPolicy } from '../document/schema.js';
import type { Written } from '../problem.js';

export type SettingValue = string | number | boolean | undefined;

export interface Setting<T extends SettingValue = SettingValue> {
  readonly key: string;
  readonly fallback: T;
  in(policy: WrittenPolicy): Written<T> | undefined;
  /** Higher is looser. */
  looseness(value: T): number;
}

const setting = <T extends SettingValue>(
  key: string,
  find: (policy: WrittenPolicy) => Written<T> | undefined,
  fallback: NoInfer<T>,
  looseness: (value: T) => number,
): Setting<T> => ({ key, in: find, fallback, looseness });

const neither = (): number => 0;
const whenOn = (value: boolean): number => (value ? 1 : 0);
const whenOff = (value: boolean): number => (value ? 0 : 1);
const whenLarger = (value: number): number => value;
const towards =
  (...loose: string[]) =>
  (value: string): number =>
    loose.indexOf(value);
const inBytes = (size: string): number => parseInt(size) * 1024 ** ('kmg'.indexOf(size.slice(-1).toLowerCase()) + 1);
const networkReach = (network: string): number => (network === 'none' ? 0 : network === 'host' ? 2 : 1);

type Verdict = 'allow' | 'ask' | 'deny';
const verdictSetting = (key: string, find: (policy: WrittenPolicy) => Written<Verdict> | undefined) =>
  setting(key, find, 'allow', towards('ask', 'allow'));

export const defaultSettings: Record<DefaultKind, Setting<Verdict>> = {
  command: verdictSetting('approvals.default', (p) => p.defaults?.command ?? p.approvals?.default),
  file_read: verdictSetting('defaults.file_read', (p) => p.defaults?.file_read),
  file_write: verdictSetting('defaults.file_write', (p) => p.defaults?.file_write),
  url: verdictSetting('defaults.url', (p) => p.defaults?.url),
  tool: verdictSetting('defaults.tool', (p) => p.defaults?.tool),
};

/** What a new tenant gets, and the command line with no server, where no layer names a ruleset. */
export const latestRuleset = 2;

const { docker } = defaultPolicySpec.guards.sandbox;

// prettier-ignore
export const settings = {
  ruleset: setting('ruleset', (p) => p.ruleset, 1, (value) => -value),
  enforcement: setting('enforcement', (p) => p.enforcement, 'enforce', towards('monitor')),
  mode: setting('approvals.mode', (p) => p.approvals?.mode, 'manual', towards('smart', 'off')),
  timeout: setting('approvals.timeout', (p) => p.approvals?.timeout, 300, neither),
  unattendedMode: setting('approvals.unattended_mode', (p) => p.approvals?.unattended_mode ?? p.approvals?.cron_mode, 'deny', towards('approve')),
  ...defaultSettings,
  allowYolo: setting('approvals.allow_yolo', (p) => p.approvals?.allow_yolo, false, whenOn),
  containerGuards: setting('approvals.container_guards', (p) => p.approvals?.container_guards, 'outward', towards('off')),
  selfApproval: setting('approvals.allow_self_approval', (p) => p.approvals?.allow_self_approval, true, whenOn),
  sessionIdle: setting('approvals.session_idle', (p) => p.approvals?.session_idle, 3600, whenLarger),
  hostAsk: setting('approvals.host_ask', (p) => p.approvals?.host_ask, false, whenOn),
  offlineAge: setting('offline.max_age', (p) => p.offline?.max_age, 0, whenLarger),
  offlineDecisions: setting('offline.max_decisions', (p) => p.offline?.max_decisions, 5000, whenLarger),
  authMode: setting('gateway.auth.mode', (p) => p.gateway?.auth?.mode, 'dm_pairing', towards('dm_pairing')),
  codeExpiry: setting('gateway.auth.code_expiry', (p) => p.gateway?.auth?.code_expiry, 10, whenLarger),
  backend: setting('terminal.backend', (p) => p.terminal?.backend, 'local', towards('ssh', 'local')),
  dockerImage: setting<string | undefined>('terminal.docker.image', (p) => p.terminal?.docker?.image, undefined, neither),
  network: setting('terminal.docker.network', (p) => p.terminal?.docker?.network, docker.network, networkReach),
  memory: setting('terminal.docker.memory', (p) => p.terminal?.docker?.memory, docker.memory, inBytes),
  cpus: setting('terminal.docker.cpus', (p) => p.terminal?.docker?.cpus, docker.cpus, whenLarger),
  pidsLimit: setting('terminal.docker.pids_limit', (p) => p.terminal?.docker?.pids_limit, docker.pidsLimit, whenLarger),
  tmpfsSize: setting('terminal.docker.tmpfs_size', (p) => p.terminal?.docker?.tmpfs_size, docker.tmpfsSize, inBytes),
  singularityImage: setting<string | undefined>('terminal.singularity.image', (p) => p.terminal?.singularity?.image, undefined, neither),
  writable: setting('terminal.singularity.writable', (p) => p.terminal?.singularity?.writable, false, whenOn),
  ssrf: setting('security.ssrf_protection', (p) => p.security?.ssrf_protection, true, whenOff),
  blocklist: setting('security.website_blocklist.enabled', (p) => p.security?.website_blocklist?.enabled, true, whenOff),
  redaction: setting('security.credential_redaction', (p) => p.security?.credential_redaction, true, whenOff),
  scanning: setting('security.tirith_scanning', (p) => p.security?.tirith_scanning, true, whenOff),
};

export const allSettings: readonly Setting[] = Object.values(settings);

export interface RuleList {
  readonly key: string;
  /** What one more entry does. */
  readonly effect: 'tightens' | 'loosens';
  in(policy: WrittenPolicy): readonly Written<string>[];
}

const ruleList = (
  key: string,
  effect: RuleList['effect'],
  find: (policy: WrittenPolicy) => readonly Written<string>[] | undefined,
): RuleList => ({ key, effect, in: (policy) => find(policy) ?? [] });

/** Each user as `PLATFORM:ID`. */
const users = ({ gateway }: WrittenPolicy) =>
  gateway?.allowed_users?.flatMap(({ value: { key, item } }) =>
    item.map((id) => ({ ...id, value: `${key.trim().toLowerCase()}:${id.value}` })),
  );

export const lists = {
  deny: ruleList('approvals.deny', 'tightens', (p) => p.approvals?.deny),
  ask: ruleList('approvals.ask', 'tightens', (p) => p.approvals?.ask),
  allowlist: ruleList('command_allowlist', 'loosens', (p) => p.command_allowlist),
  users: ruleList('gateway.allowed_users', 'loosens', users),
  mounts: ruleList('terminal.docker.allowed_mounts', 'loosens', (p) => p.terminal?.docker?.allowed_mounts),
  ssrfExempt: ruleList('security.ssrf_exempt', 'loosens', (p) => p.security?.ssrf_exempt),
  deniedPaths: ruleList('security.paths.deny', 'tightens', (p) => p.security?.paths?.deny),
  askedPaths: ruleList('security.paths.ask', 'tightens', (p) => p.security?.paths?.ask),
  deniedTools: ruleList('security.tools.deny', 'tightens', (p) => p.security?.tools?.deny),
  askedTools: ruleList('security.tools.ask', 'tightens', (p) => p.security?.tools?.ask),
};

export const allLists: readonly RuleList[] = Object.values(lists);

/** The list behind each of the engine's rules that come from one. */
export const listsByRule: ReadonlyMap<string, RuleList> = new Map([
  ['policy.deny', lists.deny],
  ['policy.ask', lists.ask],
  ['policy.path-deny', lists.deniedPaths],
  ['policy.path-ask', lists.askedPaths],
  ['policy.tool-deny', lists.deniedTools],
  ['policy.tool-ask', lists.askedTools],
]);

export const rulesKey = 'rules';

/** The keys that a fleet can loosen, and so the ones that `delegate` can name. */
export const delegableKeys: readonly string[] = [
  ...allSettings.filter((each) => each.looseness !== neither),
  ...allLists.filter((each) => each.effect === 'loosens'),
  { key: rulesKey },
].map(({ key }) => key);

const otherNames = new Map([
  [settings.unattendedMode.key, 'approvals.cron_mode'],
  [settings.command.key, 'defaults.command'],
]);

/** An entry of `delegate` names a key, or a section with all that is under it. */
export const delegationCovers = (entry: string, key: string): boolean =>
  [key, otherNames.get(key) ?? key].some((name) => `${name}.`.startsWith(`${entry}.`));

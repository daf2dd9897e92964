/** Checks a policy against the advice for production. */
import type { PolicyInForce, PolicyRule } from '#contract';
import { catalogue, clearsDestructive, findingsNamed, findingsOfCategory } from '#engine';
import { lists, settings, type RuleList, type Setting } from './layering/keys.js';
import { quote } from './problem.js';

export interface AuditFinding {
  /** Stable, so that a CI job can name the ones it accepts. */
  readonly check: AuditCheck;
  readonly message: string;
  readonly key?: string;
  readonly source?: string;
  readonly line?: number;
}

export interface AuditedKey {
  readonly id: string;
  readonly name: string;
  readonly created_at: string;
}

export const auditChecks = ['backend', 'mode', 'users', 'mounts', 'guards', 'allowlist', 'keys', 'duties'] as const;
export type AuditCheck = (typeof auditChecks)[number];

const DAY_MS = 86_400_000;

const unsafeSettings: readonly [AuditCheck, Setting, unsafe: readonly unknown[], advice: string][] = [
  [
    'backend',
    settings.backend,
    ['local', 'ssh'],
    'commands run on a real host; set docker or another container backend',
  ],
  ['backend', settings.network, ['host'], "the container shares the host's network; set bridge or none"],
  ['backend', settings.writable, [true], 'commands can change the image; set false'],
  ['mode', settings.enforcement, ['monitor'], 'nothing but the hardline floor is stopped; set enforce'],
  ['mode', settings.mode, ['off'], 'nobody is asked about a dangerous command; set manual'],
  ['mode', settings.mode, ['smart'], 'a model may approve a dangerous command; set manual'],
  ['mode', settings.unattendedMode, ['approve'], 'an unattended agent approves its own commands; set deny'],
  ['mode', settings.allowYolo, [true], 'an agent can skip approval by asking to; set false'],
  ['guards', settings.containerGuards, ['off'], 'a container can drop a database without approval; set outward'],
  ['guards', settings.ssrf, [false], 'agents can reach private addresses; set true, and use ssrf_exempt'],
  ['guards', settings.scanning, [false], 'the content of files is not scanned; set true'],
  ['guards', settings.redaction, [false], 'secrets pass to tools unmasked; set true'],
];

/** A whole home, everybody's data, or a whole drive. */
const broadMount =
  /^(~|\$\{?HOME\}?|\/(home|Users)(\/[^/]+)?|\/(root|mnt|media|srv|opt|data)|[a-z]:(\/Users(\/[^/]+)?)?)\/*$/i;

export function auditPolicy(policy: PolicyInForce): AuditFinding[] {
  const entries = ({ key }: RuleList) => policy.rules.filter((rule) => rule.key === key);
  const valueOf = ({ key }: Setting) => policy.settings.find((setting) => setting.key === key);
  const about = ({ key, source, line }: PolicyInForce['rules'][number]) => ({ key, source, line });

  const findings = unsafeSettings.flatMap(([check, setting, unsafe, advice]): AuditFinding[] => {
    const found = valueOf(setting);
    if (!found || !unsafe.includes(found.value)) return [];
    return [{ check, message: `${setting.key} is ${found.value}: ${advice}`, ...about(found) }];
  });
  if (entries(lists.users).length === 0 && valueOf(settings.authMode)?.value !== 'allowlist') {
    const remedy = 'list them under gateway.allowed_users, or set gateway.auth.mode to allowlist';
    findings.push({
      check: 'users',
      key: lists.users.key,
      message: `no users are named, so pairing alone decides who talks to agents; ${remedy}`,
    });
  }
  if (valueOf(settings.backend)?.value === 'docker' && !policy.limits_mounts) {
    const message = `a docker command may mount any folder; list the ones it needs under ${lists.mounts.key}`;
    findings.push({ check: 'mounts', key: lists.mounts.key, message });
  }
  for (const mount of entries(lists.mounts)) {
    if (!broadMount.test(String(mount.value).replaceAll('\\', '/'))) continue;
    const message = `the mount ${quote(String(mount.value))} is broad; list only the folders that the agent works in`;
    findings.push({ check: 'mounts', message, ...about(mount) });
  }
  for (const entry of entries(lists.allowlist)) {
    const value = String(entry.value);
    if (!value.startsWith('rule:') || !clearsDestructive(value)) continue;
    const message = `${quote(value)} clears a whole destructive rule; list the exact commands instead`;
    findings.push({ check: 'allowlist', message, ...about(entry) });
  }
  for (const entry of policy.rules) {
    const why = entry.rule && clearsTooMuch(entry.rule);
    if (why)
      findings.push({ check: 'allowlist', message: `the rule ${quote(entry.rule?.id ?? '')} ${why}`, ...about(entry) });
  }
  return findings;
}

/** An exception that ends by itself is not reported. */
function clearsTooMuch({ verdict, mode, match, until }: PolicyRule): string | undefined {
  const { finding = [], category = [], ...others } = match;
  if (verdict !== 'allow' || mode === 'monitor' || until !== undefined || Object.keys(others).length > 0)
    return undefined;
  const remedy = 'name the commands under match.command, or give it an "until"';
  if (finding.length + category.length === 0) return `clears every built-in rule that can be cleared; ${remedy}`;
  const named = new Set([...finding.flatMap(findingsNamed), ...category.flatMap(findingsOfCategory)]);
  const destructive = catalogue.find(({ id, destructive }) => destructive && named.has(id));
  return destructive && `clears all of the destructive rule ${destructive.id}; ${remedy}`;
}

export function auditKeys(keysInUse: readonly AuditedKey[], now: Date, maxAgeDays: number): AuditFinding[] {
  return keysInUse.flatMap(({ id, name, created_at: createdAt }) => {
    const days = (now.getTime() - Date.parse(createdAt)) / DAY_MS;
    if (days <= maxAgeDays) return [];
    const message = `the key ${quote(name)} (${id}) is ${Math.floor(days)} days old; make a new one and revoke it`;
    return { check: 'keys', message };
  });
}

/** An older server has no such setting to recommend. */
export function auditDuties(separated = true): AuditFinding[] {
  const message =
    'turn separation_of_duties on, with "gatehouse identity apply"; without it an admin can approve with a second key of their own making';
  return separated ? [] : [{ check: 'duties', message }];
}

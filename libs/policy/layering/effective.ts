/** Merges the layers into what the engine and the approval flow run on. */
import { defaultPolicySpec, type PolicySpec, type Sourced } from '#engine';
import type { CompiledLayer } from '../layer.js';
import type { Problem } from '../problem.js';
import { lists, settings, type RuleList, type Setting, type SettingValue } from './keys.js';
import { MergedLayers } from './merged-layers.js';

/** What a policy says beside its verdicts. */
export interface PolicySettings {
  /** Seconds. */
  readonly timeout: number;
  readonly selfApproval: boolean;
  /** Seconds. */
  readonly sessionIdle: number;
  readonly hostAsk: boolean;
  /** The fleet has said no to that, so no rule of the organisation's can say yes. */
  readonly fleetRefusesHost?: true;
  readonly ruleset: number;
  /** Absent unless agents may decide during an outage. `maxAge` is in seconds. */
  readonly offline?: { readonly maxAge: number; readonly maxDecisions: number };
  /** `codeExpiry` is in minutes. */
  readonly pairing: { readonly enabled: boolean; readonly codeExpiry: number };
}

export interface EffectivePolicy {
  readonly spec: PolicySpec;
  readonly settings: PolicySettings;
  /** What the fleet wrote that is looser than the organisation's policy, and so is not in force. */
  readonly overruled: readonly Problem[];
}

const sourced = <T>({ value, source }: Sourced<T>): Sourced<T> => ({ value, source });

/** `defaultRuleset` holds where no layer names one. Without it that is 1, as programs that use the library expect. */
export function effectivePolicy(org?: CompiledLayer, fleet?: CompiledLayer, defaultRuleset?: number): EffectivePolicy {
  const merged = new MergedLayers(org, fleet, defaultRuleset);
  const layers = [org, fleet].filter((layer) => layer !== undefined);
  const value = <T extends SettingValue>(setting: Setting<T>): T => merged.setting(setting).value;
  const entries = (list: RuleList): Sourced<string>[] => merged.list(list).map(sourced);
  const ruleset = value(settings.ruleset);
  const maxAge = value(settings.offlineAge);
  const mounts = merged.mounts();
  const defaults = merged.defaults();
  const command = defaults.find(({ kind }) => kind === 'command');

  const spec: PolicySpec = {
    enforcement: sourced(merged.setting(settings.enforcement)),
    ruleset,
    clearsOwnWork: merged.clearsOwnWork(),
    defaults,
    rules: merged.rules().map((rule) => rule.value),
    approvals: {
      mode: sourced(merged.setting(settings.mode)),
      default: command ? { value: 'ask', source: command.source } : defaultPolicySpec.approvals.default,
      unattendedMode: sourced(merged.setting(settings.unattendedMode)),
      allowYolo: sourced(merged.setting(settings.allowYolo)),
      containerGuards: value(settings.containerGuards),
      deny: entries(lists.deny),
      ask: entries(lists.ask),
      allowlist: entries(lists.allowlist),
    },
    guards: {
      ssrf: { enabled: value(settings.ssrf), exempt: entries(lists.ssrfExempt) },
      blocklists: merged.blocklistLayers().flatMap((layer) => layer.blocklists),
      paths: { deny: entries(lists.deniedPaths), ask: entries(lists.askedPaths) },
      tools: { deny: entries(lists.deniedTools), ask: entries(lists.askedTools) },
      redaction: { enabled: value(settings.redaction), patterns: layers.flatMap(redactionPatterns) },
      scanning: {
        enabled: value(settings.scanning),
        rules: layers.flatMap((layer) => layer.scanRules.map((rule) => rule.value)),
      },
      allowedMounts: mounts && { source: mounts.source, value: mounts.value.map((mount) => mount.value) },
      sandbox: {
        backend: value(settings.backend),
        docker: {
          image: value(settings.dockerImage),
          network: value(settings.network),
          memory: value(settings.memory),
          cpus: value(settings.cpus),
          pidsLimit: value(settings.pidsLimit),
          tmpfsSize: value(settings.tmpfsSize),
        },
        singularity: { image: value(settings.singularityImage), writable: value(settings.writable) },
      },
      allowedUsers: byPlatform(entries(lists.users)),
    },
  };
  return {
    spec,
    settings: {
      timeout: value(settings.timeout),
      selfApproval: value(settings.selfApproval),
      sessionIdle: value(settings.sessionIdle),
      hostAsk: value(settings.hostAsk),
      fleetRefusesHost: fleet?.written.approvals?.host_ask?.value === false || undefined,
      ruleset,
      offline: maxAge > 0 ? { maxAge, maxDecisions: value(settings.offlineDecisions) } : undefined,
      pairing: { enabled: value(settings.authMode) !== 'allowlist', codeExpiry: value(settings.codeExpiry) },
    },
    overruled: merged.overruled,
  };
}

const redactionPatterns = ({ written }: CompiledLayer) =>
  (written.security?.custom_redaction_patterns ?? []).flatMap(({ pattern, replacement }) =>
    pattern ? { pattern: pattern.value, replacement: replacement?.value ?? '****' } : [],
  );

function byPlatform(users: readonly Sourced<string>[]): Record<string, Sourced<string>[]> {
  const platforms = new Map<string, Sourced<string>[]>();
  for (const { value, source } of users) {
    const colon = value.indexOf(':');
    const ids = platforms.get(value.slice(0, colon)) ?? [];
    ids.push({ value: value.slice(colon + 1), source });
    platforms.set(value.slice(0, colon), ids);
  }
  return Object.fromEntries(platforms);
}

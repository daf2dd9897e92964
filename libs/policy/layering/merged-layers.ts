/** Lays a fleet's layer over the organisation's. A fleet may only tighten it, so what is looser is noted and left out. */
import { posix } from 'node:path';
import { defaultKinds, type DefaultKind, type DefaultSpec, type RuleSpec, type Sourced } from '#engine';
import { specOf } from '../document/rule-shape.js';
import type { CompiledLayer } from '../layer.js';
import { problemAt, quote, type Place, type Problem, type Written } from '../problem.js';
import {
  defaultSettings,
  delegationCovers,
  lists,
  rulesKey,
  settings,
  type RuleList,
  type Setting,
  type SettingValue,
} from './keys.js';
import { kindsAllowedBy } from './rules.js';

/** A value in force, with its layer and its line there. A default has no line. */
interface InForce<T> extends Sourced<T> {
  readonly line?: number;
}

const from = <T>(layer: CompiledLayer, { value, line }: Written<T>): InForce<T> => ({
  value,
  source: layer.origin,
  line,
});

const asFolder = (path: string): string => posix.normalize(`${path.replaceAll('\\', '/')}/`);
export const isWithin = (path: string, folders: readonly { value: string }[]): boolean =>
  folders.some(({ value }) => asFolder(path).startsWith(asFolder(value)));

export class MergedLayers {
  /** What the fleet wrote and the organisation overrules, among the keys looked up so far. */
  readonly overruled: Problem[] = [];
  private readonly destructiveEntries: ReadonlySet<string>;

  constructor(
    private readonly org?: CompiledLayer,
    private readonly fleet?: CompiledLayer,
    private readonly defaultRuleset = settings.ruleset.fallback,
  ) {
    this.destructiveEntries = this.underRuleset(fleet?.destructiveEntries);
  }

  setting<T extends SettingValue>(setting: Setting<T>): InForce<T> {
    const base = this.baseOf(setting);
    const wanted = this.fleet && setting.in(this.fleet.written);
    // Repeating the organisation's value leaves it the organisation's, which counts for more in a decision.
    if (!this.fleet || !wanted || (wanted.value === base.value && base.source === 'org')) return base;
    if (setting.looseness(wanted.value) <= setting.looseness(base.value) || this.delegates(setting.key)) {
      return from(this.fleet, wanted);
    }
    const ours = `${base.source === 'builtin' ? 'default, ' : ''}${base.value}`;
    this.overrule(wanted, setting.key, `${wanted.path}: ${wanted.value} is looser than the organisation's ${ours}`);
    return base;
  }

  /** Ruleset 2 also lets more through, and that half is the organisation's to choose. */
  clearsOwnWork(): boolean {
    const { ruleset } = settings;
    return (this.delegates(ruleset.key) ? this.setting(ruleset) : this.baseOf(ruleset)).value >= 2;
  }

  list(list: RuleList): InForce<string>[] {
    const { org, fleet } = this;
    const base = org ? list.in(org.written).map((entry) => from(org, entry)) : [];
    if (!fleet) return base;
    const inBase = new Set(base.map(({ value }) => value));
    const delegated = this.delegates(list.key);
    const added = list.in(fleet.written).filter((entry) => {
      if (inBase.has(entry.value)) return false;
      const loosening = delegated ? undefined : this.looseningBy(list, entry.value);
      if (loosening) this.overrule(entry, list.key, `${quote(entry.value)} in ${list.key} ${loosening}`);
      return !loosening;
    });
    return [...base, ...added.map((entry) => from(fleet, entry))];
  }

  /** The organisation's default stays beside a stricter one of the fleet's, to which alone the fleet may make exceptions. */
  defaults(): DefaultSpec[] {
    return defaultKinds.flatMap((kind) => {
      const setting = defaultSettings[kind];
      const [base, own] = [this.baseOf(setting), this.setting(setting)];
      const layers = setting.looseness(own.value) < setting.looseness(base.value) ? [own, base] : [own];
      const delegated = this.delegates(setting.key) || undefined;
      return layers.flatMap(({ value: verdict, source }) =>
        verdict === 'allow' ? [] : { kind, verdict, source, delegated },
      );
    });
  }

  rules(): InForce<RuleSpec>[] {
    const { org, fleet } = this;
    const of = (layer?: CompiledLayer) =>
      layer?.written.rules?.map((rule) => ({ ...rule.at, source: layer.origin, value: specOf(rule, layer.origin) })) ??
      [];
    if (this.delegates(rulesKey))
      return [...of(org), ...of(fleet).map((rule) => ({ ...rule, value: { ...rule.value, delegated: true } }))];
    const clearing = this.underRuleset(fleet?.clearingCommands);
    const added = of(fleet).filter(({ value: rule, ...place }) => {
      const loosening = rule.verdict === 'allow' && this.looseningByRule(rule, clearing);
      if (loosening) this.overrule(place, rulesKey, `the allow rule ${quote(rule.id)} ${loosening}`);
      return !loosening;
    });
    return [...of(org), ...added];
  }

  /** A fleet's mounts replace the organisation's, within them. Undefined when no layer limits mounts. */
  mounts(): Sourced<InForce<string>[]> | undefined {
    const [base, wanted] = [this.org, this.fleet].map((layer) => {
      const entries = layer?.written.terminal?.docker?.allowed_mounts;
      return layer && entries && { source: layer.origin, value: entries.map((entry) => from(layer, entry)) };
    });
    if (!this.fleet || !base || !wanted || this.delegates(lists.mounts.key)) return wanted ?? base;

    const outside = lists.mounts.in(this.fleet.written).filter(({ value }) => !isWithin(value, base.value));
    for (const entry of outside) {
      this.overrule(entry, lists.mounts.key, `the mount ${quote(entry.value)} is outside the organisation's`);
    }
    const inside = wanted.value.filter(({ value }) => isWithin(value, base.value));
    return {
      source: wanted.source,
      value: [...inside, ...base.value.filter(({ value }) => isWithin(value, outside))],
    };
  }

  /** The layers whose blocklists are switched on. */
  blocklistLayers(): CompiledLayer[] {
    const { org, fleet } = this;
    const orgIsOn = org !== undefined && org.blocklists.length > 0 && this.baseOf(settings.blocklist).value;
    const fleetIsOn = fleet !== undefined && settings.blocklist.in(fleet.written)?.value !== false;
    return [...(orgIsOn && this.setting(settings.blocklist).value ? [org] : []), ...(fleetIsOn ? [fleet] : [])];
  }

  private baseOf<T extends SettingValue>(setting: Setting<T>): InForce<T> {
    const written = this.org && setting.in(this.org.written);
    if (this.org && written) return from(this.org, written);
    const value = setting.key === settings.ruleset.key ? (this.defaultRuleset as T) : setting.fallback;
    return { value, source: 'builtin' };
  }

  private underRuleset(loosening: readonly string[] = []): ReadonlySet<string> {
    const harmless = new Set(this.baseOf(settings.ruleset).value < 2 ? this.fleet?.sinceRuleset2 : []);
    return new Set(loosening.filter((entry) => !harmless.has(entry)));
  }

  private looseningBy(list: RuleList, entry: string): string | undefined {
    if (list === lists.allowlist && this.destructiveEntries.has(entry)) return 'clears a destructive rule';
    if (list === lists.ssrfExempt && this.baseOf(settings.ssrf).value) return "opens the organisation's SSRF guard";
    // While pairing is on, a fleet's admin can let anyone in with a code, so listing them is no looser.
    if (list === lists.users && this.baseOf(settings.authMode).value === 'allowlist') {
      return 'is not among the users that the organisation allows';
    }
    return undefined;
  }

  /** The engine lets such a rule clear only the fleet's own findings. This finds those that were meant to clear more. */
  private looseningByRule(rule: RuleSpec, clearing: ReadonlySet<string>): string | undefined {
    const { finding, category, command } = rule.match;
    if (finding || category || command?.some((pattern) => clearing.has(pattern))) return 'clears a built-in rule';
    if ((kindsAllowedBy(rule) ?? defaultKinds).some((kind) => this.fleetRestricts(kind))) return undefined;
    return "can make exceptions only to the fleet's own defaults, and none of its kind is stricter than the organisation's";
  }

  private fleetRestricts(kind: DefaultKind): boolean {
    const setting = defaultSettings[kind];
    const written = this.fleet?.written;
    const asks = kind === 'tool' ? lists.askedTools : kind.startsWith('file') ? lists.askedPaths : undefined;
    if (!written || this.delegates(setting.key) || asks?.in(written).length) return true;
    return setting.looseness(setting.in(written)?.value ?? 'allow') < setting.looseness(this.baseOf(setting).value);
  }

  private delegates(key: string): boolean {
    return this.org?.written.delegate?.some(({ value }) => delegationCovers(value, key)) ?? false;
  }

  private overrule(place: Place, key: string, what: string): void {
    const remedy = `remove it, or have the organisation's policy list "${key}" under delegate`;
    this.overruled.push(problemAt(place, `${what}; ${remedy}`));
  }
}

/** Lays a fleet's layer over the organisation's. A fleet may only tighten it, so what is looser is noted and left out. */
import { posix } from 'node:path';
import type { Sourced } from '#engine';
import type { CompiledLayer } from '../layer.js';
import { problemAt, quote, type Place, type Problem, type Written } from '../problem.js';
import { delegationCovers, lists, settings, type RuleList, type Setting, type SettingValue } from './keys.js';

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
  ) {
    this.destructiveEntries = new Set(fleet?.destructiveEntries);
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
    this.overrule(wanted, setting.key, `${setting.key}: ${wanted.value} is looser than the organisation's ${ours}`);
    return base;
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
    return this.org && written ? from(this.org, written) : { value: setting.fallback, source: 'builtin' };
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

  private delegates(key: string): boolean {
    return this.org?.written.delegate?.some(({ value }) => delegationCovers(value, key)) ?? false;
  }

  private overrule(place: Place, key: string, what: string): void {
    const remedy = `remove it, or have the organisation's policy list "${key}" under delegate`;
    this.overruled.push(problemAt(place, `${what}; ${remedy}`));
  }
}

/** The organisation's policy is a floor: this lays a fleet's over it, and notes what would go below. */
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

export class Floor {
  /** What the fleet wrote and the floor overrules, among the keys looked up so far. */
  readonly overruled: Problem[] = [];
  private readonly destructiveEntries: ReadonlySet<string>;

  constructor(
    private readonly org?: CompiledLayer,
    private readonly fleet?: CompiledLayer,
  ) {
    this.destructiveEntries = new Set(fleet?.destructiveEntries);
  }

  setting<T extends SettingValue>(setting: Setting<T>): InForce<T> {
    const floor = this.floorOf(setting);
    const wanted = this.fleet && setting.in(this.fleet.written);
    // Repeating the organisation's value leaves it the organisation's, which the chain trusts further.
    if (!this.fleet || !wanted || (wanted.value === floor.value && floor.source === 'org')) return floor;
    if (setting.looseness(wanted.value) <= setting.looseness(floor.value) || this.delegates(setting.key)) {
      return from(this.fleet, wanted);
    }
    const ours = `${floor.source === 'builtin' ? 'default, ' : ''}${floor.value}`;
    this.overrule(wanted, setting.key, `${setting.key}: ${wanted.value} is looser than the organisation's ${ours}`);
    return floor;
  }

  list(list: RuleList): InForce<string>[] {
    const { org, fleet } = this;
    const floor = org ? list.in(org.written).map((entry) => from(org, entry)) : [];
    if (!fleet) return floor;
    const inFloor = new Set(floor.map(({ value }) => value));
    const delegated = this.delegates(list.key);
    const added = list.in(fleet.written).filter((entry) => {
      if (inFloor.has(entry.value)) return false;
      const loosening = delegated ? undefined : this.looseningBy(list, entry.value);
      if (loosening) this.overrule(entry, list.key, `${quote(entry.value)} in ${list.key} ${loosening}`);
      return !loosening;
    });
    return [...floor, ...added.map((entry) => from(fleet, entry))];
  }

  /** A fleet's mounts replace the organisation's, within them. Undefined when no layer limits mounts. */
  mounts(): Sourced<InForce<string>[]> | undefined {
    const [floor, wanted] = [this.org, this.fleet].map((layer) => {
      const entries = layer?.written.terminal?.docker?.allowed_mounts;
      return layer && entries && { source: layer.origin, value: entries.map((entry) => from(layer, entry)) };
    });
    if (!this.fleet || !floor || !wanted || this.delegates(lists.mounts.key)) return wanted ?? floor;

    const outside = lists.mounts.in(this.fleet.written).filter(({ value }) => !isWithin(value, floor.value));
    for (const entry of outside) {
      this.overrule(entry, lists.mounts.key, `the mount ${quote(entry.value)} is outside the organisation's`);
    }
    const inside = wanted.value.filter(({ value }) => isWithin(value, floor.value));
    return {
      source: wanted.source,
      value: [...inside, ...floor.value.filter(({ value }) => isWithin(value, outside))],
    };
  }

  /** The layers whose blocklists are switched on. */
  blocklistLayers(): CompiledLayer[] {
    const { org, fleet } = this;
    const orgIsOn = org !== undefined && org.blocklists.length > 0 && this.floorOf(settings.blocklist).value;
    const fleetIsOn = fleet !== undefined && settings.blocklist.in(fleet.written)?.value !== false;
    return [...(orgIsOn && this.setting(settings.blocklist).value ? [org] : []), ...(fleetIsOn ? [fleet] : [])];
  }

  private floorOf<T extends SettingValue>(setting: Setting<T>): InForce<T> {
    const written = this.org && setting.in(this.org.written);
    return this.org && written ? from(this.org, written) : { value: setting.fallback, source: 'builtin' };
  }

  private looseningBy(list: RuleList, entry: string): string | undefined {
    if (list === lists.allowlist && this.destructiveEntries.has(entry)) return 'clears a destructive rule';
    if (list === lists.ssrfExempt && this.floorOf(settings.ssrf).value) return "opens the organisation's SSRF guard";
    // While pairing is on, a fleet's admin can let anyone in with a code, so listing them is no looser.
    if (list === lists.users && this.floorOf(settings.authMode).value === 'allowlist') {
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

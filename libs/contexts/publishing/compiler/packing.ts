/** A compiled layer as lines of JSON, so that half a million rules can be written and read back a slice at a time. */
import { indexBlocklist } from '#engine';
import { runToEnd } from '#engine';
import type { CompiledLayer, TenantLayers } from '#policy';
import { timeSliced } from './time-slicing.js';

type Slice = [list: number, rules: string[], lines?: number[]];

export interface PackedTenantLayers {
  readonly org?: string;
  readonly fleets: readonly (readonly [name: string, packed?: string])[];
}

const rulesInSlice = 10_000;

function* packing(layer: CompiledLayer): Generator<void, string> {
  const hollow = layer.blocklists.map(({ source, lines }) => ({ source, rules: [], lines: lines && [] }));
  const packed = [JSON.stringify({ ...layer, blocklists: hollow })];
  for (const [list, { rules, lines }] of layer.blocklists.entries()) {
    for (let at = 0; at < rules.length; at += rulesInSlice) {
      yield;
      const end = at + rulesInSlice;
      packed.push(
        JSON.stringify(lines ? [list, rules.slice(at, end), lines.slice(at, end)] : [list, rules.slice(at, end)]),
      );
    }
  }
  return packed.join('\n');
}

/** Also builds the blocklists' indexes, which `preparePolicy` would otherwise do in one go. */
function* unpacking(packed: string): Generator<void, CompiledLayer> {
  const [head = '', ...slices] = packed.split('\n');
  const layer: CompiledLayer & { blocklists: { rules: string[]; lines?: number[] }[] } = JSON.parse(head);
  for (const slice of slices) {
    yield;
    const [list, rules, lines = []]: Slice = JSON.parse(slice);
    const blocklist: { rules: string[]; lines?: number[] } | undefined = layer.blocklists[list];
    blocklist?.rules.push(...rules);
    blocklist?.lines?.push(...lines);
  }
  for (const blocklist of layer.blocklists) yield* indexBlocklist(blocklist);
  return layer;
}

export const pack = (layer: CompiledLayer): string => runToEnd(packing(layer));
export const unpack = (packed: string): Promise<CompiledLayer> => timeSliced(unpacking(packed));
export const unpackAtOnce = (packed: string): CompiledLayer => runToEnd(unpacking(packed));

export function* packTenantLayers({ org, fleets }: TenantLayers): Generator<void, PackedTenantLayers> {
  const packed: [string, string?][] = [];
  for (const [name, layer] of fleets) {
    packed.push([name, layer && (yield* packing(layer))]);
    yield;
  }
  return { org: org && (yield* packing(org)), fleets: packed };
}

export function unpackTenantLayers({ org, fleets }: PackedTenantLayers): TenantLayers {
  const layerOf = (packed?: string) => (packed === undefined ? undefined : unpackAtOnce(packed));
  return { org: layerOf(org), fleets: new Map(fleets.map(([name, packed]) => [name, layerOf(packed)])) };
}

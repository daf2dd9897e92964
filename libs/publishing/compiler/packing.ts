/** A compiled layer as lines of JSON, so that half a million rules can be read back a slice at a time. */
import { setImmediate } from 'node:timers/promises';
import { indexBlocklist } from '#engine';
import type { CompiledLayer } from '#policy';
import { inTurns } from './turns.js';

type Slice = [list: number, rules: string[], lines?: number[]];

const rulesInSlice = 10_000;

export function pack(layer: CompiledLayer): string {
  const hollow = layer.blocklists.map(({ source, lines }) => ({ source, rules: [], lines: lines && [] }));
  const packed = [JSON.stringify({ ...layer, blocklists: hollow })];
  for (const [list, { rules, lines }] of layer.blocklists.entries()) {
    for (let at = 0; at < rules.length; at += rulesInSlice) {
      const end = at + rulesInSlice;
      packed.push(
        JSON.stringify(lines ? [list, rules.slice(at, end), lines.slice(at, end)] : [list, rules.slice(at, end)]),
      );
    }
  }
  return packed.join('\n');
}

/** Also builds the blocklists' indexes, which `preparePolicy` would otherwise do in one go. */
export async function unpack(packed: string): Promise<CompiledLayer> {
  const [head = '', ...slices] = packed.split('\n');
  const layer: CompiledLayer & { blocklists: { rules: string[]; lines?: number[] }[] } = JSON.parse(head);
  for (const slice of slices) {
    const [list, rules, lines = []]: Slice = JSON.parse(slice);
    const blocklist: { rules: string[]; lines?: number[] } | undefined = layer.blocklists[list];
    blocklist?.rules.push(...rules);
    blocklist?.lines?.push(...lines);
    await setImmediate();
  }
  for (const blocklist of layer.blocklists) await inTurns(indexBlocklist(blocklist));
  return layer;
}

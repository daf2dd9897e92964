/** A tenant's limits in words, the same in a terminal and in the console. */
import type { LimitsInForce } from './tenant-life.js';

export interface LimitRow {
  readonly name: string;
  readonly limit: number | null;
  readonly used?: number;
}

export const limitRows = ({ tenant_rate, key_rate, max_fleets, max_keys, fleets, keys }: LimitsInForce): LimitRow[] => [
  { name: 'Requests a second, of all keys together', limit: tenant_rate },
  { name: 'Requests a second, of one key', limit: key_rate },
  { name: 'Fleets that are not closed', limit: max_fleets, used: fleets },
  { name: 'Issued keys that work', limit: max_keys, used: keys },
];

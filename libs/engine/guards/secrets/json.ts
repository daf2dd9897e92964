/** Masks a JSON value and keeps its structure. */
import { secretNamed } from './names.js';
import { hidden } from './secret.js';

export const maxJsonDepth = 64;
export const cut = `[nested deeper than ${maxJsonDepth} levels]`;

interface JsonMasks {
  /** Masks a string or a key. `key` is the name that it stands under. */
  text(text: string, key?: string): string;
  /** Told of each value that is hidden whole because of its name. */
  hides?(value: string): void;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function nestsTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= maxJsonDepth || Object.values(value).some((item) => nestsTooDeep(item, depth + 1));
}

/** What lies deeper than `maxJsonDepth` is replaced by a note. */
export function maskJson(root: unknown, masks: JsonMasks): unknown {
  function visit(value: unknown, key: string | undefined, secret: boolean, depth: number): unknown {
    if (typeof value === 'string' || typeof value === 'number') return leaf(value, key, secret);
    if (typeof value !== 'object' || value === null) return value;
    if (depth >= maxJsonDepth) return cut;
    if (!isRecord(value)) {
      const items: unknown[] = Object.values(value);
      return items.map((item, at) => visit(item, key, secret || announcesSecret(items, at), depth + 1));
    }

    // `auth` groups settings, and a schema describes a password without holding one.
    const inherited = secret && !/auth$/i.test(key ?? '') && !isSchema(value);
    const label = value.name ?? value.key ?? value.Name ?? value.Key;
    const taken = new Map<string, number>();
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => {
        const named = secretNamed(/^value$/i.test(name) && typeof label === 'string' ? label : name) !== undefined;
        return [freeKey(name, value, taken), visit(item, name, inherited || named, depth + 1)];
      }),
    );
  }

  function leaf(value: string | number, key: string | undefined, secret: boolean): string | number {
    if (!secret || value === '') {
      if (typeof value === 'string') return masks.text(value, key);
      // JSON.parse reads 1e999 as Infinity, which JSON cannot hold.
      return Number.isFinite(value) ? value : String(value);
    }
    const masked = masks.text(String(value), key);
    if (/^(?:Bearer |sk-|sk-ant-|AIza)?\*{4}$/.test(masked)) return masked;
    masks.hides?.(String(value));
    return hidden;
  }

  /** Two keys that mask alike stay two keys. */
  function freeKey(name: string, record: object, taken: Map<string, number>): string {
    const masked = masks.text(name);
    if (masked === name) return name;
    for (let count = (taken.get(masked) ?? 0) + 1; ; count++) {
      const key = count === 1 ? masked : `${masked} (${count})`;
      taken.set(masked, count);
      if (!Object.hasOwn(record, key)) return key;
    }
  }

  return visit(root, undefined, false, 0);
}

const isSchema = ({ type }: Record<string, unknown>): boolean =>
  typeof type === 'string' && /^(?:string|object|array|number|integer|boolean)$/.test(type);

/** `["--password", "x"]`, and a header as a pair. */
export function announcesSecret(items: readonly unknown[], at: number): boolean {
  const [name, value] = [items[at - 1], items[at]];
  if (typeof name !== 'string' || typeof value !== 'string' || value.startsWith('-')) return false;
  const isLabel = /^--[\w-]+$/.test(name) || (items.length === 2 && /^(?:authorization|cookie|x-[\w-]+)$/i.test(name));
  return isLabel && secretNamed(name) !== undefined;
}

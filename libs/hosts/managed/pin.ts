/** The pin file: the server and the key that an administrator has chosen for every pinned hook on a machine. */
import { readFileSync, statSync, type Stats } from 'node:fs';
import { posix, win32 } from 'node:path';
import { reasonOf } from '#files';
import { encodingAtStart } from '#files/text';
import { parseProxy } from '#client/network';
import { isFields } from '../calls/payload.js';

const fields = ['url', 'key', 'tenant', 'token_file', 'signing_key', 'proxy', 'no_proxy', 'state_folder'] as const;

/** docs/managed.md describes each field. It has a `key`, or else a workload's `tenant` and `token_file`. */
export type Pin = { readonly url: string } & { readonly [Field in (typeof fields)[number]]?: string };

const isWebAddress = (text: string): boolean => /^https?:\/\//i.test(text) && URL.canParse(text);

/** Throws what is wrong, without quoting a value. Without zod, which the hook has no time to load. */
export function pinFrom(given: unknown): Pin {
  if (!isFields(given)) throw new Error('it does not hold a set of settings');
  const unknown = Object.keys(given).find((name) => !fields.some((field) => field === name));
  if (unknown !== undefined) throw new Error(`"${unknown}" is none of its fields, which are ${fields.join(', ')}`);
  const texts = fields.flatMap((field) => {
    const value = given[field] ?? '';
    if (typeof value !== 'string') throw new Error(`"${field}" should be text`);
    return value.trim() === '' ? [] : [[field, value.trim()] as const];
  });
  const pin: Partial<Pin> = Object.fromEntries(texts);
  const { url = '', key, tenant, token_file, proxy } = pin;
  if (!isWebAddress(url)) throw new Error('"url" should be an address that starts with http:// or https://');
  if (proxy) parseProxy(proxy, '"proxy"');
  if (key ? tenant || token_file : !(tenant && token_file))
    throw new Error('it needs either "key", or "tenant" and "token_file"');
  // A relative path would be read from the project's folder.
  for (const field of ['token_file', 'state_folder'] as const) {
    const path = pin[field];
    if (path && !posix.isAbsolute(path) && !win32.isAbsolute(path))
      throw new Error(`"${field}" should be an absolute path`);
  }
  return { ...pin, url: url.replace(/\/+$/, '') };
}

/** The client's errors advise setting variables. */
export const networkAdvice =
  'A pinned hook gets its proxy and authorities from --proxy, --proxy-bypass and --ca, and from no variable.';

export const pinText = (pin: Pin): string => `${JSON.stringify(pin, [...fields], 2)}\n`;

export function parsePin(bytes: Buffer): Pin {
  try {
    return pinFrom(JSON.parse(new TextDecoder(encodingAtStart(bytes)).decode(bytes).trim()));
  } catch (error) {
    // The parser's message would quote the file, key and all.
    throw error instanceof SyntaxError ? new Error('it is not JSON') : error;
  }
}

/** Why someone other than root can change the file or folder. Windows keeps rights in lists that Node cannot read. */
export function exposureOf({ uid, mode }: Stats, alsoTrusted = 0): string | undefined {
  if (process.platform === 'win32') return undefined;
  if (uid !== 0 && uid !== alsoTrusted) return `belongs to the user ${uid}, not to root`;
  return mode & 0o022 ? `can be written by ${mode & 0o002 ? 'everyone' : 'its group'}` : undefined;
}

/** Throws unless only root can have written it. */
export function readTrusted<Content>(path: string, parse: (bytes: Buffer) => Content): Content {
  try {
    const exposure = exposureOf(statSync(path));
    if (exposure) throw new Error(`it ${exposure}`);
    return parse(readFileSync(path));
  } catch (error) {
    throw new Error(
      `The hook is pinned, and cannot use ${path}: ${reasonOf(error)}. An administrator must correct that, or install the hook again.`,
      { cause: error },
    );
  }
}

/** A host's settings file, written back as it was saved: the same encoding, line ends, permissions and link. */
import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { followLinks, replaceFile, statsOf } from '#files';
import { encodingAtStart } from '#files/text';
import { isFields, valueAt, type Fields } from '../calls/payload.js';
import type { Place, Scalar, SettingPlace, SettingsDocument } from './document.js';
import { JsonDocument } from './json-document.js';
import { TomlDocument } from './toml-document.js';
import { YamlDocument } from './yaml-document.js';

/** Buffer's codecs give back every byte that they read, even of a damaged file or of another code page. */
function codecFor(bytes: Buffer): { name: BufferEncoding; bigEndian: boolean } {
  const encoding = encodingAtStart(bytes);
  if (encoding !== 'utf-8' && bytes.length % 2 === 0) return { name: 'utf16le', bigEndian: encoding === 'utf-16be' };
  return { name: isUtf8(bytes) ? 'utf8' : 'latin1', bigEndian: false };
}

export function onDisk<Result>(verb: 'read' | 'write', path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    // Node's own message goes on to name the system call, and a draft that the person never sees.
    const why = (error as Error).message.replace(/^\w+: ([^,]+),.*/s, '$1');
    throw new Error(`Cannot ${verb} ${path}: ${why}.`, { cause: error });
  }
}

/** Through a link, and into a folder that may not be there yet. */
export function saveFile(path: string, content: Buffer, rights?: Parameters<typeof replaceFile>[2]): void {
  const target = followLinks(path);
  onDisk('write', path, () => {
    // Where a file stands in the folder's place, `mkdirSync` says "already exists"; the write names the real cause.
    if (!existsSync(dirname(target))) mkdirSync(dirname(target), { recursive: true });
    replaceFile(target, content, rights ?? statsOf(target));
  });
}

function documentOf(path: string, text: string): SettingsDocument {
  if (/\.toml$/i.test(path)) return new TomlDocument(text);
  return /\.ya?ml$/i.test(path) ? new YamlDocument(text) : new JsonDocument(text);
}

export class SettingsFile {
  readonly document: SettingsDocument;
  private readonly encode: (text: string) => Buffer;
  private readonly isUtf8: boolean;
  private readonly hasMark: boolean;

  constructor(
    readonly path: string,
    bytes = onDisk('read', path, () => (existsSync(path) ? readFileSync(path) : Buffer.alloc(0))),
  ) {
    const { name, bigEndian } = codecFor(bytes);
    const saved = (bigEndian ? bytes.swap16() : bytes).toString(name);
    const mark = /^\uFEFF*/.exec(saved)?.[0] ?? '';
    const lineEnd = /\r*\n|\r/.exec(saved)?.[0] ?? '\n';
    const text = saved.slice(mark.length).replace(/\r*\n|\r/g, '\n');
    this.document = documentOf(path, text);
    this.isUtf8 = name === 'utf8';
    this.hasMark = mark !== '';
    this.encode = (changed) => {
      if (name === 'latin1' && /[^\0-\xff]/.test(changed))
        throw new Error("its code page lacks a character of the hook's command; save it as UTF-8 and try again");
      const encoded = Buffer.from(mark + changed.replaceAll('\n', lineEnd), name);
      return bigEndian ? encoded.swap16() : encoded;
    };
  }

  settings(): Fields {
    try {
      const value = this.document.value();
      if (isFields(value)) return value;
      throw new Error('it does not hold a set of settings');
    } catch (error) {
      throw this.fault((error as Error).message);
    }
  }

  set(place: Place, value: unknown): void {
    try {
      this.document.set(place, value);
    } catch (error) {
      throw this.fault((error as Error).message);
    }
  }

  /** Gives a setting this value, whatever it had, and makes its section if there is none. */
  put(place: SettingPlace, value: Scalar): void {
    const [section, key] = place;
    if (valueAt(this.settings(), ...place) === value) return;
    const given = this.settings()[section];
    if (key !== undefined && given != null && !isFields(given))
      throw this.fault(`"${section}" should be a set of settings`);
    this.document.remove(place);
    if (key === undefined || isFields(this.settings()[section])) this.set(place, value);
    else this.set([section], { [key]: value });
    if (valueAt(this.settings(), ...place) !== value)
      throw this.fault(`"${place.join('.')}" would not take effect; it may be there twice`);
  }

  /** Takes a setting out if it has this value, and its section too if that holds nothing else. */
  unset(place: SettingPlace, value: Scalar): void {
    const [section] = place;
    const settings = this.settings();
    if (valueAt(settings, ...place) !== value) return;
    const isAlone = Object.keys(settings[section] ?? {}).length === 1 && !this.document.hasComments([section]);
    this.document.remove(isAlone ? [section] : place);
  }

  /** Gatehouse reads more than the hosts do, and a host that cannot read the file runs no hook from it. */
  warning(hostReadsComments = false): string | undefined {
    const warn = (what: string, remedy: string) =>
      `${this.path} ${what}, so the agent may ignore it and run no hook. Save it ${remedy}.`;
    if (!this.isUtf8) return warn('is not in UTF-8', 'as UTF-8');
    if (!(this.document instanceof JsonDocument)) return undefined;
    if (this.hasMark) return warn('starts with a byte-order mark', 'without one');
    const extension = this.document.extension();
    if (!extension || (extension === 'comments' && hostReadsComments)) return undefined;
    return warn(`has ${extension}`, 'as plain JSON');
  }

  fault(what: string): Error {
    return new Error(`${this.path}: ${what}. Nothing was changed: correct the file and try again.`);
  }

  bytes(): Buffer {
    return onDisk('write', this.path, () => this.encode(this.document.text()));
  }

  save(): void {
    saveFile(this.path, this.bytes());
  }
}

export const readSettings = (path: string): Fields => new SettingsFile(path).settings();

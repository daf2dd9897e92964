/** A host's settings file, written back as it was saved: the same encoding, line ends, permissions and link. */
import { isUtf8 } from 'node:buffer';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { isFields, type Fields } from '../payload.js';
import type { SettingsDocument } from './document.js';
import { JsonDocument } from './json-document.js';
import { YamlDocument } from './yaml-document.js';

function encodingOf(bytes: Buffer): { name: BufferEncoding; bigEndian: boolean } {
  const [first, second] = bytes;
  const bigEndian = (first === 0xfe && second === 0xff) || first === 0;
  if (bytes.length % 2 === 0 && (bigEndian || (first === 0xff && second === 0xfe) || second === 0))
    return { name: 'utf16le', bigEndian };
  // Latin-1 gives back every byte, whatever the code page was.
  return { name: isUtf8(bytes) ? 'utf8' : 'latin1', bigEndian: false };
}

export class SettingsFile {
  readonly document: SettingsDocument;
  private readonly encode: (text: string) => Buffer;

  constructor(readonly path: string) {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    const { name, bigEndian } = encodingOf(bytes);
    const saved = (bigEndian ? bytes.swap16() : bytes).toString(name);
    const mark = /^\uFEFF*/.exec(saved)?.[0] ?? '';
    const lineEnd = /\r*\n|\r/.exec(saved)?.[0] ?? '\n';
    const text = saved.slice(mark.length).replace(/\r*\n|\r/g, '\n');
    this.document = /\.ya?ml$/i.test(path) ? new YamlDocument(text) : new JsonDocument(text);
    this.encode = (changed) => {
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

  fault(what: string): Error {
    return new Error(`${this.path}: ${what}. Nothing was changed: correct the file and try again.`);
  }

  save(): void {
    const target = existsSync(this.path) ? realpathSync(this.path) : this.path;
    const previous = statSync(target, { throwIfNoEntry: false });
    const draft = `${target}.${process.pid}.new`;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, this.encode(this.document.text()), { mode: previous?.mode, flag: 'wx' });
    if (previous) chmodSync(draft, previous.mode);
    if (previous && process.getuid?.() === 0) chownSync(draft, previous.uid, previous.gid);
    renameSync(draft, target);
  }
}

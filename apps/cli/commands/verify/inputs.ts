/** Reads what `gatehouse verify` is given: exports, folders of them, and the key. */
import { createReadStream, existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readPublicKeys, type ExportFile } from '#compliance/verifier';
import { isFile, isFolder, reasonOf } from '#files';
import { linesOf } from '../../lines.js';

const longestKeyFile = 1 << 20;

const cannotRead = (path: string, cause: unknown) => new Error(`Cannot read ${path}: ${reasonOf(cause)}.`, { cause });

async function* bytesOf(file: string, end?: number): AsyncGenerator<Buffer> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file, { end });
  } catch (cause) {
    throw cannotRead(file, cause);
  }
}

export const exportAt = (name: string): ExportFile => ({ name, lines: () => linesOf(bytesOf(name)) });

export async function keysFrom(given: string): Promise<string[]> {
  const lines = [];
  if (existsSync(given)) for await (const line of linesOf(bytesOf(given, longestKeyFile))) lines.push(line);
  const keys = [given, lines.join('\n')].map(readPublicKeys).find(({ length }) => length > 0);
  if (keys) return keys;
  throw new Error(
    '--key: expected an Ed25519 public key in hex, base64 or PEM, or a file that holds one. "gatehouse logs key" prints it.',
  );
}

export const namesFolder = (path: string): boolean => path !== '-' && existsSync(path) && isFolder(path);

/** macOS puts a `._` file of attributes beside each file that it archives. */
const isExportName = (path: string): boolean => /\.jsonl$/i.test(path) && !basename(path).startsWith('._');

function exportsIn(folder: string): string[] {
  try {
    const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
    return paths.filter((path) => isExportName(path) && !isFolder(path)).sort();
  } catch (cause) {
    throw cannotRead(folder, cause);
  }
}

export function exportsAt(paths: readonly string[]): ExportFile[] {
  const files = paths.flatMap((path) => {
    const found = namesFolder(path) ? exportsIn(path) : [path];
    if (found.length === 0) throw new Error(`There is no .jsonl file in ${path}, nor in a folder below it.`);
    return found;
  });
  const stream = files.find((file) => file === '-' || (existsSync(file) && !isFile(file)));
  if (stream !== undefined) {
    const name = stream === '-' ? 'Standard input' : stream;
    throw new Error(`${name} can be read only once, so it cannot be one of several exports. Save it as a file.`);
  }
  return [...new Set(files)].map(exportAt);
}

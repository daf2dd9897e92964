/** Reads a file whose text may be sent to the server. */
import { homedir } from 'node:os';
import type { Action } from '#contract';
import { normalisePath, protectionsOf } from '#engine';
import { followLinks } from '#files';
import { decodeText } from '#files/text';
import { bytesOf, isUnder } from './disk.js';

export interface SendableFile {
  readonly real: string;
  /** Both are absent if it is too large. */
  readonly bytes?: Buffer;
  readonly content?: string;
}

const largestFile = 256 << 10;
const largestTotal = 512 << 10;
/** The API takes 2 MB. */
const largestRequest = 1536 << 10;

export const sizeAsJson = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Bytes. */
export const roomBeside = (action: Action): number => Math.min(largestTotal, largestRequest - sizeAsJson(action));

/** The engine knows a home folder only in its usual places. */
export function holdsCredentials(path: string): boolean {
  const homes = [homedir(), followLinks(homedir())].filter((home) => isUnder(path, home));
  const spellings = [path, ...homes.map((home) => `~/${path.slice(home.length)}`)];
  return spellings.some((spelling) => protectionsOf(normalisePath(spelling), false).length > 0);
}

/** As bash tells it, which runs a file that has a NUL further down. */
const isBinary = (text: string): boolean => text.slice(0, 80).split('\n')[0]?.includes('\0') === true;

/** Undefined for credentials, a binary, or anything but a regular file. */
export function sendableFile(path: string, room: number): SendableFile | undefined {
  const real = followLinks(path);
  const bytes = holdsCredentials(path) || holdsCredentials(real) ? undefined : bytesOf(real, largestFile + 2);
  const content = bytes && decodeText(bytes);
  if (!bytes || content === undefined || isBinary(content)) return undefined;
  return bytes.length > largestFile || sizeAsJson(content) > room ? { real } : { real, bytes, content };
}

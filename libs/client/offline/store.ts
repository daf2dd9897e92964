/** What one key keeps on disk for an outage. Every call reads a little of it, so this loads neither `crypto` nor the engine. */
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Bundle } from '#contract';

/** Times are milliseconds by this machine's clock. */
interface Files {
  bundle: Bundle & { policy: string };
  /** Of the newest bundle that was ever fetched. It is apart from that, so that an older one cannot take its place. */
  held: {
    readonly public_key: string;
    readonly issued_at: string;
    readonly expires_at: string;
    readonly version: string;
    readonly timeout: number;
    readonly asked_at: number;
    readonly refresh_at: number;
  };
  /** No bundle counts that was asked for before this. `version` is the one that the server named instead. */
  dropped: { readonly at: number; readonly version?: string };
  /** A request has timed out, so for a while no other is sent. */
  unreachable: { readonly at: number };
  /** The process that talks to the server in the background. */
  syncing: { readonly pid: number; readonly at: number };
  /** The last sync, unless that worked or met an outage. */
  failed: { readonly at: number; readonly message: string };
}

export type Held = Files['held'];

/** It names a file, and is no secret's protection: a key has too many bits to be guessed from it. */
export function checksum(text: string): string {
  let sum = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) sum = BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n);
  return sum.toString(16).padStart(16, '0');
}

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** Undefined if it is missing, or is no JSON. */
export function readJson<Value>(path: string): Value | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(readFileSync(path, 'utf8')) ?? undefined;
  } catch (error) {
    if (error instanceof SyntaxError || !existsSync(path)) return undefined;
    throw error;
  }
}

export function makeFolderOf(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}

/** A reader never sees half of it. With `flush` it is on the disk before it has its name. */
export function writeWhole(path: string, text: string, flush = false): void {
  const draft = `${path}.${Math.random().toString(36).slice(2)}.new`;
  makeFolderOf(path);
  try {
    writeFileSync(draft, text, { mode: 0o600, flush });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export const modifiedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** False for a time that is still to come, as after the clock was set back. */
export const isWithin = (milliseconds: number, { at = -Infinity }: { at?: number } = {}): boolean =>
  Date.now() >= at && Date.now() < at + milliseconds;

const spentAfter = 3_600_000;

/** What a request's own duration could account for is no difference between clocks. */
const leastSkew = 2000;

/** The time by the server's clock. */
export function serverTime({ issued_at, asked_at }: Held): number {
  const skew = Date.parse(issued_at) - asked_at;
  return Date.now() + (Math.abs(skew) < leastSkew ? 0 : skew);
}

export const isUnexpired = (held: Held): boolean => serverTime(held) < Date.parse(held.expires_at);

export class OfflineStore {
  constructor(readonly folder: string) {}

  pathOf(name: keyof Files): string {
    return join(this.folder, `${name}.json`);
  }

  read<Name extends keyof Files>(name: Name): Files[Name] | undefined {
    return readJson(this.pathOf(name));
  }

  write<Name extends keyof Files>(name: Name, value: Files[Name]): void {
    writeWhole(this.pathOf(name), JSON.stringify(value));
  }

  remove(name: keyof Files): void {
    rmSync(this.pathOf(name), { force: true });
  }

  /** Undefined unless there is a bundle that has not been dropped. */
  held(): Held | undefined {
    const held = this.read('held');
    return held && held.asked_at >= (this.read('dropped')?.at ?? 0) ? held : undefined;
  }

  /** A bundle of another version stays on disk, so that its policy need not be fetched again if that has not changed. */
  expect(version: string): void {
    if ((this.held() ?? this.read('dropped'))?.version !== version) this.write('dropped', { at: Date.now(), version });
  }

  /** Also stops a fetch that is under way from counting. */
  drop(): void {
    if (!existsSync(this.pathOf('bundle')) && !existsSync(this.pathOf('syncing'))) return;
    this.remove('bundle');
    this.write('dropped', { at: Date.now() + 1 });
  }

  /** It lapses unless the background process finds the same, which takes that one time-out and a pause. */
  isUnreachable({ timeout }: Held): boolean {
    return isWithin((2 * timeout + 5) * 1000, this.read('unreachable'));
  }

  /** Those of this machine's other keys. */
  others(): OfflineStore[] {
    const parent = dirname(this.folder);
    const folders = namesIn(parent).map((name) => join(parent, name));
    return folders.filter((folder) => folder !== this.folder).map((folder) => new OfflineStore(folder));
  }

  /** Removes the folder of a key that is no longer used, but nothing that the log has yet to get. */
  removeIfSpent(): void {
    const held = this.read('held');
    const isEmpty = (name: string) => namesIn(join(this.folder, name)).length === 0;
    if (
      !held ||
      serverTime(held) < Date.parse(held.expires_at) + spentAfter ||
      !isEmpty('spool') ||
      !isEmpty('rejected')
    )
      return;
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Puts a pinned hook into the settings that only an administrator can change, and takes it out again. */
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { followLinks, isFolder, statsOf } from '#files';
import { isUnder } from '../gather/disk.js';
import type { Host } from '../host.js';
import { hosts } from '../hosts.js';
import { handlersIn, hooksIn } from '../settings/handlers.js';
import { addHooks, isEmpty, takeOutHooks, type HookCommand } from '../settings/installation.js';
import { onDisk, saveFile, SettingsFile } from '../settings/settings-file.js';
import { pinText, type Pin } from './pin.js';
import { locate, pinFiles, scriptName, type Machine, type Platform } from './places.js';
import { startScript, type Programs } from './start-script.js';

export interface ManagedHook extends Pick<HookCommand, 'timeout' | 'options' | 'afterCalls'> {
  readonly host: Host;
  readonly onlyManagedHooks?: boolean;
}

export interface Deployment {
  readonly pin: Pin;
  readonly programs: Programs;
  /** Further certificate authorities, as PEM. */
  readonly certificates?: string;
  readonly hooks: readonly ManagedHook[];
}

export interface ManagedFile {
  readonly path: string;
  readonly mode: number;
  readonly content: Buffer;
}

export interface Change {
  /** On this disk. */
  readonly path: string;
  readonly changed: boolean;
}

/** Every account runs the hook, and so must read them. */
const [readable, runnable] = [0o644, 0o755];

/** A link in an image may lead to a file of the machine that builds it. */
function toChange(machine: Machine, path: string): string {
  const located = locate(machine, path);
  if (machine.root === undefined || isUnder(followLinks(located), followLinks(machine.root))) return located;
  throw new Error(`${located} leads out of ${machine.root}, through a link. Nothing was changed.`);
}

function withHook(file: SettingsFile, platform: Platform, { host, onlyManagedHooks, ...hook }: ManagedHook): Buffer {
  const { managed, settings } = host;
  const { script } = pinFiles(platform);
  addHooks(file, host, {
    ...hook,
    platform,
    // Some hosts take a backslash for an escape, and all of Windows' shells take a slash.
    program: script.replaceAll('\\', '/'),
    handler: (command, args) => ({ ...settings.handler(command), ...managed.handler?.({ platform, script, args }) }),
  });
  for (const [place, value] of managed.settings?.(platform) ?? []) file.put(place, value);
  if (onlyManagedHooks && managed.onlyManagedHooks) file.put([managed.onlyManagedHooks], true);
  return file.bytes();
}

/** In the order of writing, so that no host is told of a script that is not there yet. */
function filesOf(
  platform: Platform,
  { pin, programs, certificates, hooks }: Deployment,
  open: (path: string) => SettingsFile,
): ManagedFile[] {
  const shared = pinFiles(platform);
  return [
    { path: shared.pin, mode: readable, content: Buffer.from(pinText(pin)) },
    ...(certificates ? [{ path: shared.certificates, mode: readable, content: Buffer.from(certificates) }] : []),
    { path: shared.script, mode: runnable, content: Buffer.from(startScript(platform, programs)) },
    ...hooks.map((hook) => {
      const path = hook.host.managed.files[platform];
      return { path, mode: readable, content: withHook(open(path), platform, hook) };
    }),
  ];
}

/** For a machine that has none of the files yet. It reads nothing. */
export const managedFiles = (platform: Platform, deployment: Deployment): ManagedFile[] =>
  filesOf(platform, deployment, (path) => new SettingsFile(path, Buffer.alloc(0)));

/** A file keeps its group and its readers, as an administrator may have narrowed them, but is left to no other writer. */
function write({ path, mode: usualMode, content }: ManagedFile): Change {
  const present = onDisk('read', path, () => statsOf(path));
  const readers = (present?.mode ?? usualMode) & 0o044;
  const mode = usualMode & (0o700 | readers | (readers >> 2));
  const isKept = present && (process.platform === 'win32' || (present.mode & 0o777) === mode);
  const isOwned = present?.uid === 0 || process.getuid?.() !== 0;
  if (isKept && isOwned && onDisk('read', path, () => readFileSync(path)).equals(content))
    return { path, changed: false };
  saveFile(path, content, { mode, uid: 0, gid: present?.gid ?? 0 });
  return { path, changed: true };
}

/** Nothing is written unless every host's settings can take the hook. */
export function installManaged(machine: Machine, deployment: Deployment): Change[] {
  const files = filesOf(machine.platform, deployment, (path) => new SettingsFile(toChange(machine, path))).map(
    (file) => ({ ...file, path: toChange(machine, file.path) }),
  );
  // Root's umask may hide new folders from the accounts that run the hook.
  const umask = process.umask(0o022);
  try {
    return files.map(write);
  } finally {
    process.umask(umask);
  }
}

/** The administrator's files that the host reads, the one that is installed into first. */
export function managedPaths(machine: Machine, { managed }: Host): string[] {
  const path = locate(machine, managed.files[machine.platform]);
  return [...new Set([path, ...(managed.otherFiles?.(path) ?? [])])];
}

function remove(path: string): Change {
  const changed = existsSync(path);
  if (changed) onDisk('write', path, () => rmSync(path));
  return { path, changed };
}

function takeOut(machine: Machine, host: Host): Change {
  const { files, settings, onlyManagedHooks } = host.managed;
  const path = toChange(machine, files[machine.platform]);
  const file = new SettingsFile(path);
  if (hooksIn(file.settings(), host.name).length === 0) return { path, changed: false };
  takeOutHooks(file, host);
  // The administrator's other hooks may rest on the same settings.
  if (handlersIn(file.settings()).length === 0) {
    for (const [place, value] of settings?.(machine.platform) ?? []) file.unset(place, value);
    // In a shared file it may have been there first, and without it every hook would run.
    if (onlyManagedHooks && basename(path) === 'gatehouse.json') file.unset([onlyManagedHooks], true);
  }
  if (isEmpty(file)) return remove(path);
  file.save();
  return { path, changed: true };
}

/** By its text, since a file that cannot be parsed today may be mended tomorrow. */
export const namesScript = (path: string): boolean =>
  existsSync(path) && readFileSync(path, 'latin1').replaceAll('\0', '').includes(scriptName);

/** The pin and the script go with the last hook that needs them. */
export function uninstallManaged(machine: Machine, from: readonly Host[]): Change[] {
  const changes = from.map((host) => takeOut(machine, host));
  if (hosts.some((host) => managedPaths(machine, host).some(namesScript))) return changes;
  const { folder, script, certificates, pin } = pinFiles(machine.platform);
  const removed = [script, certificates, pin].map((path) => remove(toChange(machine, path)));
  const emptied = locate(machine, folder);
  if (isFolder(emptied) && readdirSync(emptied).length === 0) rmdirSync(emptied);
  return [...changes, ...removed.filter(({ changed }) => changed)];
}

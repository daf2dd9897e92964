/** Where an administrator's files are on each platform, which need not be the one that this program runs on. */
import { readdirSync } from 'node:fs';
import { join, posix, win32 } from 'node:path';
import { orNothing } from '../gather/disk.js';

export const platforms = ['linux', 'macos', 'windows'] as const;

export type Platform = (typeof platforms)[number];

export const thisPlatform = (): Platform =>
  process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'macos' : 'linux';

export const pathsOn = (platform: Platform): typeof posix => (platform === 'windows' ? win32 : posix);

export const pinName = 'pin.json';
export const certificatesName = 'ca.pem';
/** It ends as the program's name does, so its entries in a host's settings are found as any other hook's are. */
export const scriptName = 'pinned-gatehouse';

/** The files that all pinned hooks share. On Windows the folder has no space in it, since the hosts' shells quote differently. */
export function pinFiles(platform: Platform): Record<'folder' | 'pin' | 'certificates' | 'script', string> {
  const folder = platform === 'windows' ? 'C:\\ProgramData\\Gatehouse' : '/etc/gatehouse';
  const inFolder = (name: string) => pathsOn(platform).join(folder, name);
  return {
    folder,
    pin: inFolder(pinName),
    certificates: inFolder(certificatesName),
    script: inFolder(platform === 'windows' ? `${scriptName}.cmd` : scriptName),
  };
}

/** The machine that is set up: this one, or an image whose files are in `root`. */
export interface Machine {
  readonly platform: Platform;
  readonly root?: string;
}

/** Where the machine's file is on this disk. */
export const locate = ({ root }: Machine, path: string): string =>
  root === undefined ? path : join(root, ...path.replace(/^[a-z]:/i, '').split(/[\\/]/));

/** In the order in which a host reads a folder of settings. */
export const jsonFilesIn = (folder: string): string[] =>
  (orNothing(() => readdirSync(folder)) ?? [])
    .filter((name) => /^[^.].*\.json$/.test(name))
    .sort()
    .map((name) => join(folder, name));

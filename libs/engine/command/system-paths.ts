/** The folders and devices whose loss nothing recovers from. */
import { compileShellGlob } from '../glob.js';

const SYSTEM_FOLDERS = [
  ...'etc usr var bin sbin lib lib32 lib64 boot home root dev sys proc'.split(' '),
  ...'System Library Users Applications private'.split(' '),
];
const WINDOWS_SYSTEM = /^[a-z]:(?:\/(?:windows(?:\/system32)?|users|program files(?: \(x86\))?|programdata)?)?$/i;
const MOUNTED_DRIVE = /^\/(?:mnt\/|cygdrive\/)?(c)(?=\/|$)/i;
const HOME = /^(?:~[\w.-]*|\/root|\/(?:home|Users)\/[^/]+|[a-zA-Z]:\/[uU][sS][eE][rR][sS]\/[^/]+)$/;
const EVERYTHING = /^(?:\*+|\*\.\*|\?\*|\*\?)$/;
const DISK =
  /^\/dev\/(?:(?:sd|hd|vd|xvd|dasd)[a-z*?[$]|(?:nvme|mmcblk|md|dm-|nbd|rbd|loop|r?disk|mtdblock|pmem|zd|bcache|drbd|ada|da|nvd)[\d*?[$]|root$|\$\{?\w*(?:disk|dev|drive|part))|^\/?\/(?:\.\/)?physicaldrive\d/i;
/** A volume group may have any name, so a folder of /dev holds volumes unless it is known to hold something else. */
const VOLUME =
  /^\/dev\/(?!(?:shm|fd|pts|tcp|udp|mqueue|hugepages|input|snd|dri|bus|usb|net|serial|v4l|char|cpu|vfio|MAKEDEV|null[^/]*|std\w+)\/)[^/]+\/./;

export const isBlockDevice = (path: string): boolean => DISK.test(path) || VOLUME.test(path);

/** Whether deleting this resolved path takes a whole system or home folder, or all of its content. */
export function criticalFolder(path: string, glob: boolean): 'system' | 'home' | undefined {
  if (path.length > 256) return undefined;
  const folder = (glob ? withoutContent(path) : path).replace(MOUNTED_DRIVE, '$1:');
  if (HOME.test(folder) && !(glob && /[*?[]/.test(folder))) return 'home';
  if (folder === '/' || WINDOWS_SYSTEM.test(folder)) return 'system';
  const name = /^(?:\/private(?=\/(?:etc|var)$))?\/([^/]+)$/.exec(folder)?.[1];
  if (name === undefined) return undefined;
  const matches = glob ? alternativesOf(name).map(compileShellGlob) : [(system: string) => system === name];
  return matches.some((fits) => SYSTEM_FOLDERS.some(fits)) ? 'system' : undefined;
}

/** `@(a|b)` is either of two patterns; whatever `!(a)` spares of the root, it takes other system folders. */
const alternativesOf = (glob: string): string[] =>
  glob.startsWith('!(') ? ['*'] : (/^[@+*?]\((.*)\)$/.exec(glob)?.[1]?.split('|') ?? [glob]);

function withoutContent(path: string): string {
  const segments = path.split('/');
  while (segments.length > 1 && EVERYTHING.test(segments.at(-1) ?? '')) segments.pop();
  return segments.join('/') || '/';
}

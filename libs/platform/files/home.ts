/** The account that this process runs as, and its home folder. */
import { homedir, userInfo, type UserInfo } from 'node:os';
import { join } from 'node:path';

/** Undefined for a user id that the system has no entry for, as is common in containers. */
export function account(): UserInfo<string> | undefined {
  try {
    return userInfo();
  } catch {
    return undefined;
  }
}

export const expandHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, () => homedir());

/** The folder that a variable names, or else the usual one in the home folder. */
export const folderFrom = (variable: string, usualName: string): string =>
  process.env[variable] || join(homedir(), usualName);

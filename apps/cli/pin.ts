/** Whether this process is a pinned hook. The start script says so with its last two arguments, which no variable can add. */
import { join } from 'node:path';
import { account } from '#files';
// Not through `#hosts`: the dry run loads this file on demand, and would then carry all of that library.
import { parsePin, readTrusted, type Pin } from '../../libs/hosts/managed/pin.js';

/** Empty unless it is one. Another `gatehouse hook` process that it starts must end with them too. */
export const pinArguments = (): string[] =>
  ['hook', 'offline'].includes(process.argv[2] ?? '') && process.argv.at(-2) === '--pin' ? process.argv.slice(-2) : [];

let inForce: Pin | undefined;

/** Throws if the pin cannot be used. */
export function pinInForce(): Pin | undefined {
  const [, path] = pinArguments();
  return path === undefined ? undefined : (inForce ??= readTrusted(path, parsePin));
}

/** From the system's record of the account, and not from `HOME`. Both are names that the built-in rules protect. */
export function stateFolderOf({ state_folder }: Pin): string {
  const { homedir, username } = account() ?? {};
  if (state_folder) return join(state_folder, String(process.getuid?.() ?? username), '.gatehouse');
  if (homedir) return join(homedir, '.config', 'gatehouse', 'pinned');
  throw new Error('This account has no home folder. An administrator must pin the hook with a --state-folder.');
}

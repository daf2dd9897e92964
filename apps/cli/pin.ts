/** Whether this process is a pinned hook. The start script says so with its last two arguments, which no variable can add. */
import { join } from 'node:path';
import { account } from '#files';
import { hosts, parsePin, pinnedEnvironment, readTrusted, type Pin } from '#hosts';

/** Empty unless it is one. Another `gatehouse hook` process that it starts must end with them too. */
export const pinArguments = (): string[] =>
  process.argv[2] === 'hook' && process.argv.at(-2) === '--pin' ? process.argv.slice(-2) : [];

let inForce: Pin | undefined;

/** Throws if the pin cannot be used. Its first use also replaces the environment, so ask before reading any variable. */
export function pinInForce(): Pin | undefined {
  const [, path] = pinArguments();
  if (inForce || path === undefined) return inForce;
  const pin = readTrusted(path, parsePin);
  const { NODE_EXTRA_CA_CERTS: certificates } = process.env;
  if (certificates) readTrusted(certificates, () => undefined);
  const kept = pinnedEnvironment(pin, hosts);
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(kept)) if (value !== undefined) process.env[name] = value;
  return (inForce = pin);
}

/** From the system's record of the account, and not from `HOME`. Both are names that the built-in rules protect. */
export function stateFolderOf({ state_folder }: Pin): string {
  const { homedir, username } = account() ?? {};
  if (state_folder) return join(state_folder, String(process.getuid?.() ?? username), '.gatehouse');
  if (homedir) return join(homedir, '.config', 'gatehouse', 'pinned');
  throw new Error('This account has no home folder. An administrator must pin the hook with a --state-folder.');
}

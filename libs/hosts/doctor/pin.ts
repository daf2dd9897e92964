/** Says what the pinned hooks of a machine are pinned to, and whether they reach it. */
import { exec } from 'node:child_process';
import type { OfflineStatus } from '#client/node';
import { shellQuote } from '#engine/shell-quote';
import { parseProxy } from '#client/network';
import { orNothing } from '../gather/disk.js';
import { networkAdvice, parsePin, readTrusted, type Pin } from '../managed/pin.js';
import { locate, pinFiles, type Machine } from '../managed/places.js';
import { fail, ok, type Check } from './check.js';

/** Without `pin` if that cannot be used. */
export function inspectPin(machine: Machine): { check: Check; pin?: Pin } {
  const path = locate(machine, pinFiles(machine.platform).pin);
  try {
    const pin = readTrusted(path, parsePin);
    const { url, token_file, proxy, signing_key } = pin;
    const detail = [
      `${path} pins ${url}${proxy ? `, through the proxy ${parseProxy(proxy, path).url.host}` : ''},`,
      token_file ? `with the workload's token in ${token_file}.` : 'with a key.',
      signing_key ? "It has the server's signing key." : 'It has no signing key, so an outage denies every call.',
    ];
    return { check: ok('pin', detail.join(' ')), pin };
  } catch (error) {
    return { check: fail('pin', (error as Error).message) };
  }
}

/** The start script where it lies on this disk, spelt for the doctor's shell. */
export const scriptCommand = (machine: Machine): string =>
  shellQuote(
    locate(machine, pinFiles(machine.platform).script),
    machine.platform === 'windows' ? 'windows' : 'argument',
  );

/** Asks the server as the pinned hook does. Its verdicts do not prove that it can, since they may come from a bundle. */
export function syncPinned(machine: Machine): Promise<OfflineStatus> {
  return new Promise((resolve, reject) =>
    exec(`${scriptCommand(machine)} offline sync --json`, (failure, stdout, stderr) => {
      const answer: (OfflineStatus & { error?: string }) | undefined = orNothing(() => JSON.parse(stdout));
      if (answer && !failure) return resolve(answer);
      const why = answer?.error ?? `The start script failed. ${stderr.trim()}`;
      reject(new Error(why.startsWith('Cannot reach') ? `${why} ${networkAdvice}` : why));
    }),
  );
}

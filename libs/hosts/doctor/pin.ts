/** Says what the pinned hooks of a machine are pinned to. */
import { parsePin, readTrusted } from '../managed/pin.js';
import { locate, pinFiles, type Machine } from '../managed/places.js';
import { fail, ok, type Check } from './check.js';

/** Without a `url`, the pin cannot be used. */
export function inspectPin(machine: Machine): { check: Check; url?: string } {
  const path = locate(machine, pinFiles(machine.platform).pin);
  try {
    const { url, token_file, proxy, signing_key } = readTrusted(path, parsePin);
    const detail = [
      `${path} pins ${url}${proxy ? `, through the proxy ${new URL(proxy).host}` : ''},`,
      token_file ? `with the workload's token in ${token_file}.` : 'with a key.',
      signing_key ? "It has the server's signing key." : 'It has no signing key, so an outage denies every call.',
    ];
    return { check: ok('pin', detail.join(' ')), url };
  } catch (error) {
    return { check: fail('pin', (error as Error).message) };
  }
}

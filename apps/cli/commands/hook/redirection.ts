/** Keeps a project from choosing who judges its agent. */
import { hosts, pinEnvironment, refuseRedirection, type Fields, type Host } from '#hosts';
import { pinInForce } from '../../pin.js';
import { savedUrl } from '../../profile.js';

/** A pinned hook drops what a project sets, for itself and for the processes that it starts. Any other refuses it. */
export function secureEnvironment(callers: readonly Host[], payload: Fields): void {
  const pin = pinInForce();
  if (pin) return pinEnvironment(pin, hosts);
  for (const host of new Set(callers)) refuseRedirection(host, payload, savedUrl);
}

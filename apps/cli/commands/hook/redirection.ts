/** Keeps a project from choosing who judges its agent. */
import { refuseRedirection, type Fields, type Host } from '#hosts';
import { pinInForce } from '../../pin.js';
import { savedUrl } from '../../profile.js';

/** A pinned hook ignores what a project sets, and any other refuses it. */
export function secureEnvironment(callers: readonly Host[], payload: Fields): void {
  if (pinInForce()) return;
  for (const host of new Set(callers)) refuseRedirection(host, payload, savedUrl);
}

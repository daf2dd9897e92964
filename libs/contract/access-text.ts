/** Freezes, pairings and lockouts, in the same words in the console and a terminal. */
import type { PairingLockout, SenderAccess } from './approvals.js';
import type { StandingFreeze } from './tenancy.js';
import { visibleLine } from './visible.js';

export function freezeText({ fleet, frozen_by, by_organisation, reason }: StandingFreeze): string {
  const who = `${frozen_by}${by_organisation ? ', for the organisation' : ''}`;
  return visibleLine(`The fleet ${fleet} was frozen by ${who}${reason ? `: “${reason}”` : '.'}`);
}

export function senderAccessText({ paired_with, listed_in }: SenderAccess): string {
  const paired = paired_with.includes(null) ? 'every fleet' : paired_with.join(', ');
  const ways = [
    ...(paired ? [`another pairing admits them to ${paired}`] : []),
    ...(listed_in.length > 0 ? [`the policy lists them for ${listed_in.join(', ')}`] : []),
  ];
  return ways.length > 0
    ? `They can still talk to agents: ${ways.join(', and ')}.`
    : 'Nothing else admits them, so their messages are refused.';
}

export const lockedPlatform = ({ platform }: Pick<PairingLockout, 'platform'>): string =>
  platform === null ? 'every platform' : visibleLine(platform);

/** The aggregate of a tenant's pairing codes and the wrong guesses at them. */
import { Refusal, type PairingLockout } from '#contract';
import type { Decider } from '#platform';
import { codeIssued, lockoutLifted, pairingFailed, personPaired, type Person } from './events.js';

export const lockout = 3600_000;

/** Wrong codes within an hour that lock one platform, and all of them. */
const allowedFailures = { platform: 5, tenant: 20 };

export interface PairingState {
  /** Unused codes, by hash. */
  readonly codes: Map<string, { id: string; fleet: string | null; expiresAt: number }>;
  failures: { platform: string; at: number }[];
  /** When each lockout ends; the empty name stands for every platform. */
  readonly lockedUntil: Map<string, number>;
}

export interface Redeem extends Person {
  /** Of the code, under each root key. */
  readonly hashes: readonly string[];
  /** The fleet of the agent that passes the code on. */
  readonly fleet: string | null;
  readonly now: Date;
}

export const lockoutsOf = ({ lockedUntil }: PairingState, now: Date): PairingLockout[] =>
  [...lockedUntil]
    .filter(([, until]) => until > now.getTime())
    .map(([platform, until]) => ({ platform: platform || null, until: new Date(until).toISOString() }));

export const pairing: Decider<PairingState, Redeem> = {
  initialState: () => ({ codes: new Map(), failures: [], lockedUntil: new Map() }),

  evolve(state, event) {
    if (codeIssued.is(event)) {
      state.codes.set(event.data.hash, {
        id: event.id,
        fleet: event.data.fleet,
        expiresAt: Date.parse(event.data.expires_at),
      });
    } else if (personPaired.is(event)) {
      for (const [hash, { id }] of state.codes) if (id === event.data.code_id) state.codes.delete(hash);
    } else if (pairingFailed.is(event)) {
      const { platform } = event.data;
      const at = Date.parse(event.at);
      state.failures = [...state.failures.filter((failure) => failure.at > at - lockout), { platform, at }];
      if (state.failures.filter((failure) => failure.platform === platform).length >= allowedFailures.platform)
        state.lockedUntil.set(platform, at + lockout);
      if (state.failures.length >= allowedFailures.tenant) state.lockedUntil.set('', at + lockout);
    } else if (lockoutLifted.is(event)) {
      const { platform } = event.data;
      state.failures = state.failures.filter((failure) => platform !== null && failure.platform !== platform);
      if (platform === null) state.lockedUntil.clear();
      else state.lockedUntil.delete(platform);
    }
    return state;
  },

  decide({ hashes, platform, user_id, fleet, now }, state) {
    const wait = Math.max(state.lockedUntil.get(platform) ?? 0, state.lockedUntil.get('') ?? 0) - now.getTime();
    if (wait > 0) {
      const message = `Too many wrong codes: pairing is locked for another ${Math.ceil(wait / 60_000)} minutes.`;
      throw new Refusal('too-many-requests', message, { retry_after: Math.ceil(wait / 1000) });
    }
    const code = hashes.map((hash) => state.codes.get(hash)).find(Boolean);
    const valid = code && code.expiresAt > now.getTime() && (code.fleet === null || code.fleet === fleet);
    return [
      valid
        ? personPaired({ platform, user_id, code_id: code.id, fleet: code.fleet })
        : pairingFailed({ platform, user_id, fleet }),
    ];
  },
};

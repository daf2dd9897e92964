/** How a person on a chat platform comes to be allowed to talk to an agent. */
import { defineEvent } from '#platform';

export const pairingStream = 'pairing';
const stream = () => pairingStream;

export interface Person {
  platform: string;
  user_id: string;
}

/** `hash` is keyed, so the log does not give the code away. */
export const codeIssued = defineEvent<{ hash: string; fleet: string | null; expires_at: string }>(
  'pairing.code_issued',
  { version: 1, stream },
);

/** Its id is the pairing's. */
export const personPaired = defineEvent<Person & { code_id: string; fleet: string | null }>('pairing.completed', {
  version: 1,
  stream,
});

export const pairingFailed = defineEvent<Person & { fleet: string | null }>('pairing.failed', { version: 1, stream });

export const pairingRevoked = defineEvent<Person & { pairing_id: string; fleet: string | null }>('pairing.revoked', {
  version: 1,
  stream,
  changesEpoch: true,
});

/** Null lifts every lockout. The first release would go on refusing codes. */
export const lockoutLifted = defineEvent<{ platform: string | null }>('pairing.lockout_lifted', {
  version: 1,
  stream,
  format: () => 2,
});

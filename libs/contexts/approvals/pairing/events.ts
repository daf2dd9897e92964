/** How a person on a chat platform comes to be allowed to talk to an agent. */
import { z } from 'zod';
import { defineEvent } from '#platform';

export const pairingStream = 'pairing';
const stream = () => pairingStream;

const Person = z.object({ platform: z.string(), user_id: z.string() });
export type Person = z.infer<typeof Person>;

const fleet = z.string().nullable();

/** `hash` is keyed, so the log does not give the code away. */
const Code = z.object({ hash: z.string(), fleet, expires_at: z.string() });
export const codeIssued = defineEvent('pairing.code_issued', Code, { stream });

/** Its id is the pairing's. */
export const personPaired = defineEvent('pairing.completed', Person.extend({ code_id: z.string(), fleet }), { stream });

export const pairingFailed = defineEvent('pairing.failed', Person.extend({ fleet }), { stream });

export const pairingRevoked = defineEvent('pairing.revoked', Person.extend({ pairing_id: z.string(), fleet }), {
  stream,
  changesEpoch: true,
});

/** Null lifts every lockout. The first release would go on refusing codes. */
export const lockoutLifted = defineEvent('pairing.lockout_lifted', z.object({ platform: z.string().nullable() }), {
  stream,
  format: () => 2,
});

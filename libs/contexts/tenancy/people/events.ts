/** What happens to a person who signs in through the organisation's provider. */
import { z } from 'zod';
import { Person, Role } from '#contract';
import { defineEvent } from '#platform';

/** Its id is the sign-in's, which is the `key_id` of all that the person does with it. */
export const personSignedIn = defineEvent(
  'person.signed_in',
  Person.pick({ name: true, issuer: true, subject: true, groups: true, access_until: true }).extend({
    person_id: z.string(),
    /** Other names that they have or had. These only ever make two people count as one. */
    aliases: z.array(z.string()),
    roles: z.array(Role),
    fleet: z.string().nullable(),
    expires_at: z.string(),
    address: z.string().optional(),
    /** For a terminal: the browser's sign-in that confirmed it. */
    confirmed_by: z.string().optional(),
    lost_groups: z.literal(true).optional(),
  }),
);
export type SignedIn = ReturnType<typeof personSignedIn>['data'];

/** `no_role`: they tried to sign in, and their groups no longer give them one. */
export const accessEnded = defineEvent(
  'person.access_ended',
  z.object({ person_id: z.string(), name: z.string(), cause: z.enum(['ended', 'no_role']) }),
  { restricts: true },
);

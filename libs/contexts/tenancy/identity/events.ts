/** Changes of a tenant's identity settings, and the attempts that they turned away. */
import { z } from 'zod';
import { IdentitySettings, Time, Workload } from '#contract';
import { defineEvent } from '#platform';

/** Its id changes with its terms, and the keys of an id that is gone have ended. */
const WorkloadRule = Workload.extend({ id: z.string(), created_at: Time });
export type WorkloadRule = z.infer<typeof WorkloadRule>;

const StoredSettings = IdentitySettings.pick({ sign_in: true, separation_of_duties: true }).extend({
  workloads: z.array(WorkloadRule),
});
export type StoredSettings = z.infer<typeof StoredSettings>;

/** It has all of the settings from now on, without the client secret. The first release would obey none of them. */
export const identityChanged = defineEvent('identity.changed', StoredSettings, { restricts: true, format: () => 2 });

const RefusedAttempt = z.object({
  cause: z.string(),
  /** For an admin. A stranger may have chosen some of its words. */
  detail: z.string().optional(),
  address: z.string().optional(),
  /** How many with this cause the replica has left out since its last such event. */
  omitted: z.int().optional(),
});
export const signInRefused = defineEvent('sign_in.refused', RefusedAttempt);
export const exchangeRefused = defineEvent('workload.refused', RefusedAttempt);

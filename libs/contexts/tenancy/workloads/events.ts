/** What happens under a workload rule. */
import { z } from 'zod';
import { Labels } from '#contract';
import { defineEvent } from '#platform';

const OfRule = z.object({ workload_id: z.string(), name: z.string(), fleet: z.string() });

/** A workload that renews its key keeps its `key_id`, which its decisions name. */
export const tokenExchanged = defineEvent(
  'workload.exchanged',
  OfRule.extend({
    key_id: z.string(),
    issuer: z.string(),
    subject: z.string(),
    labels: Labels,
    /** The claims by which the run can be found at its issuer. */
    run: Labels,
    expires_at: z.string(),
    address: z.string().optional(),
  }),
);

/** The rule was removed or changed, and its keys ended with it. */
export const workloadEnded = defineEvent('workload.ended', OfRule, { restricts: true });

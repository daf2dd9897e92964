/** The data of a `decision.made` event, which the server writes and an offline replay reads. Every text in it is masked. */
import { z } from 'zod';
import { Review } from './decisions.js';
import { DecisionRequest, EnvType } from './requests.js';
import { Note } from './session.js';
import { DecisionStep, Judgement } from './verdicts.js';

const Flag = z.literal(true).optional();

export const DecisionRecord = Judgement.extend({
  fleet: z.string(),
  /** With `env_type` and `unattended` as they counted, which may be the key's. */
  request: DecisionRequest,
  /** The facts that were true or set. The grants that counted are in `findings[].cleared`. */
  facts: z.object({
    frozen: Flag,
    unattended_key: Flag,
    paired: Flag,
    unanswerable: Flag,
    key_env_type: EnvType.optional(),
    owner: z.string().optional(),
    labels: z.record(z.string(), z.string()).optional(),
    at: z.string().optional(),
    memory: z.array(Note).optional(),
  }),
  /** What its session is to remember. For an ask, the answer decides which of them count. */
  notes: z.array(Note).optional(),
  /** Names the session, where masking has changed `request.session`. */
  session_digest: z.string().optional(),
  /** The same for `request.call_id`. */
  call_digest: z.string().optional(),
  /** Beside `lossy`: keyed hashes of the parts of the action that are not recorded as they were sent. */
  digests: z.record(z.string(), z.string()).optional(),
  /** `model` when the reviewer of `smart` mode cleared what a person would have been asked about. */
  step: z.enum([...DecisionStep.options, 'model']),
  /** Masking or the omission of content changed the action, so a replay may differ. */
  lossy: z.boolean(),
  policy_revision: z.int(),
  engine_version: z.string(),
  approval: z.object({ id: z.string(), timeout: z.number() }).optional(),
  handed_to_host: Flag,
  /** Beside `would`: no layer monitored the built-in rules, so any that was monitored belongs to a later ruleset. */
  awaits_ruleset: Flag,
  review: Review.optional(),
  /** The agent decided it from a bundle, at `decided_at` by its own clock. The event's time is that of the upload. */
  offline: Flag,
  decided_at: z.string().optional(),
  /** The name of the key that uploaded it, if that is not the key that decided. */
  uploaded_by: z.string().optional(),
});
export type DecisionRecord = z.infer<typeof DecisionRecord>;

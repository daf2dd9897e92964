/** Publishing a policy, its revisions, and backtests. */
import { z } from 'zod';
import { Actor } from './events.js';
import { Labels } from './labels.js';
import { PageQuery, Time } from './lists.js';
import { Evidence, InForce, PolicyComparison, PolicyInForce } from './policy-reports.js';
import { remark } from './remark.js';
import { Action } from './requests.js';
import { FleetName } from './tenancy.js';
import { RuleRef, Verdict } from './verdicts.js';

export { problemsOfLayers } from './layer-problems.js';

const Files = z
  .record(z.string().min(1).max(4096), z.string())
  .describe('The shared files and scan rules that it names: content by name.');
const Comment = remark(2000);
const Layer = FleetName.nullish().describe("A fleet's layer. By default the key's own fleet, else the organisation's.");
const RevisionNumber = z.int().min(0).max(2_147_483_647);

export const RevisionInPath = z.coerce.number().pipe(RevisionNumber);

export const PolicyProblem = z.object({
  path: z.string(),
  line: z.int(),
  column: z.int().optional().describe('For a fault inside a condition.'),
  message: z.string(),
  file: z.string().optional().describe('A file of the policy, or another layer. Absent for the document itself.'),
  layer: z.string().optional().describe('Where several layers were sent: `org` or `fleet:NAME`.'),
});
export type PolicyProblem = z.infer<typeof PolicyProblem>;

const Document = z.strictObject({ source: z.string().describe('YAML text.'), files: Files.optional() });

export const NewPolicy = Document.extend({ comment: Comment });
export type NewPolicy = z.infer<typeof NewPolicy>;

export const PolicyDraft = NewPolicy.extend({ fleet: Layer });
export type PolicyDraft = z.infer<typeof PolicyDraft>;

const LayerDraft = Document.extend({
  fleet: FleetName.nullish().describe("Absent or null for the organisation's layer."),
});

export const NewLayers = z.strictObject({
  layers: z
    .array(LayerDraft)
    .min(1)
    .max(1000)
    .superRefine((layers, context) => {
      const fleets = layers.map(({ fleet }) => fleet ?? null);
      const twice = fleets.find((fleet, index) => fleets.indexOf(fleet) < index);
      if (twice !== undefined) context.addIssue(`the layer ${twice ? `fleet:${twice}` : 'org'} is given twice`);
    })
    .describe('A layer that is not listed stays as it is.'),
  comment: Comment,
});
export type NewLayers = z.infer<typeof NewLayers>;

export const Revision = z.object({
  revision: z.int(),
  fleet: z.string().nullable().describe("Null for the organisation's layer."),
  author: Actor,
  published_at: Time,
  comment: z.string().nullable(),
  restores: z.int().optional().describe('For a rollback: the revision whose text it brought back.'),
  suggestions: z.array(z.string()).optional().describe('The suggestions that it applied.'),
  last_of_change: z
    .int()
    .optional()
    .describe('If it was published together with other layers: the last of their revisions.'),
  evidence: Evidence,
});
export type Revision = z.infer<typeof Revision>;

export const ListedRevision = Revision.extend({
  in_force: z.boolean().describe("It is its layer's latest."),
  previous: z.int().describe("Its layer's revision before it. 0 is no policy."),
});
export type ListedRevision = z.infer<typeof ListedRevision>;

export const Publication = Revision.extend({
  warnings: z.array(PolicyProblem),
  unchanged: z.boolean().optional().describe('True if this text was in force already, as the revision given here.'),
});
export type Publication = z.infer<typeof Publication>;

export const LayersPublication = z.object({
  revision: z.int().describe('The latest revision of these layers.'),
  unchanged: z.boolean().describe('True if every one was in force already.'),
  layers: z.array(Publication).describe("The organisation's first."),
});
export type LayersPublication = z.infer<typeof LayersPublication>;

export const ListedLayer = z.object({
  fleet: Revision.shape.fleet,
  revision: z.int().describe('The one in force; 0 until the layer is first published.'),
  labels: Labels.optional().describe("The fleet's, with which the policy's tests run."),
});
export type ListedLayer = z.infer<typeof ListedLayer>;

export const StoredPolicy = Revision.partial().extend({
  revision: z.int().describe('0, with an empty `source`, until the layer is first published.'),
  fleet: Revision.shape.fleet,
  source: z.string(),
  files: Files,
});
export type StoredPolicy = z.infer<typeof StoredPolicy>;

export const Validation = z.object({
  valid: z.boolean(),
  errors: z.array(PolicyProblem),
  warnings: z.array(PolicyProblem),
  evidence: Evidence.optional(),
});
export type Validation = z.infer<typeof Validation>;

export const LayersValidation = Validation.omit({ evidence: true }).extend({
  layers: z
    .array(z.object({ fleet: Revision.shape.fleet, evidence: Evidence }))
    .describe('Empty unless all are valid.'),
});
export type LayersValidation = z.infer<typeof LayersValidation>;

export const Rollback = z.strictObject({
  revision: RevisionNumber.optional().describe('By default, the one before what is in force. 0 is no policy.'),
  fleet: Layer,
  comment: Comment,
});
export type Rollback = z.infer<typeof Rollback>;

export const RevisionsQuery = PageQuery.extend({
  fleet: FleetName.optional().describe("Only this fleet's revisions."),
});
export type RevisionsQuery = z.infer<typeof RevisionsQuery>;

export const EffectivePolicyQuery = z.object({
  revision: RevisionInPath.optional().describe('What was in force at this revision. By default, the latest.'),
  site: z.string().max(2048).optional().describe('A domain, address or URL to look up in the blocklists.'),
});
export type EffectivePolicyQuery = z.infer<typeof EffectivePolicyQuery>;

export const NewDiff = z
  .strictObject({
    from: RevisionNumber.optional().describe('By default, what is in force; with `to`, the revision before it.'),
    to: RevisionNumber.optional().describe('Without `source`, by default what is in force.'),
    source: Document.shape.source.optional().describe('A draft to compare, in place of `to`.'),
    files: Files.optional(),
    fleet: Layer,
    org_source: z
      .string()
      .max(2 << 20)
      .optional()
      .describe(
        "With a draft of a fleet's layer: the organisation's text to judge it over. By default, what is in force.",
      ),
  })
  .refine(({ to, source }) => to === undefined || source === undefined, 'give either "to" or "source", not both');
export type NewDiff = z.infer<typeof NewDiff>;

export const PolicyDiff = PolicyComparison.extend({
  from: z.int(),
  to: z.int().nullable().describe('Null for a draft.'),
  unchanged: z.boolean().describe('The text and every file are the same, but for line endings and byte-order marks.'),
  changed_files: z.array(z.string()).describe('The files that were added, removed or changed.'),
});
export type PolicyDiff = z.infer<typeof PolicyDiff>;

export const EffectivePolicy = PolicyInForce.extend({ fleet: z.string(), policy_revision: z.int() });
export type EffectivePolicy = z.infer<typeof EffectivePolicy>;

export const EffectiveLayers = EffectivePolicy.extend({ fleet: Revision.shape.fleet });
export type EffectiveLayers = z.infer<typeof EffectiveLayers>;

const WrittenRule = InForce.extend({
  line: z.int(),
  revision: z.int().describe('That of its layer, in force at the time.'),
});

export const DecidingRule = z.object({
  rule: WrittenRule.nullable().describe('Null where no line of a policy decided, as with a built-in rule or a grant.'),
  would: WrittenRule.optional().describe("The line of the rule that the decision's `would` names, if it has one."),
});
export type DecidingRule = z.infer<typeof DecidingRule>;

export const Baseline = z
  .enum(['recorded', 'current'])
  .describe('Compare with the verdict that was given, or with the one that the published policy gives now.');
export type Baseline = z.infer<typeof Baseline>;

export const NewBacktest = PolicyDraft.extend({
  days: z.number().positive().max(3650).optional().describe('How far back to look. Default 30.'),
  against: Baseline.optional(),
});
export type NewBacktest = z.infer<typeof NewBacktest>;

export const FlippedDecision = z.object({ id: z.string(), seq: z.int(), at: Time, fleet: z.string(), action: Action });
export type FlippedDecision = z.infer<typeof FlippedDecision>;

export const FlipInPath = z.coerce.number().int().min(0);

export const Flip = z.object({
  effect: z.enum(['loosened', 'tightened']),
  before: Verdict,
  after: Verdict,
  rule: RuleRef.nullable().describe('The rule behind the stricter of the two verdicts.'),
  count: z.int(),
  examples: z.array(FlippedDecision),
  listed: z.int().describe('How many of its decisions can be listed: all, or else the earliest.'),
});
export type Flip = z.infer<typeof Flip>;

export const Indeterminacy = z.enum(['erased', 'masked', 'content', 'model', 'too_long']);
export type Indeterminacy = z.infer<typeof Indeterminacy>;

export const BacktestReport = z.object({
  summary: z.string(),
  monitors: z.literal(true).optional().describe('The draft monitors something, which changes no verdict.'),
  decisions: z.int().describe('All in the period: the sum of the next four.'),
  unchanged: z.int(),
  loosened: z.int(),
  tightened: z.int(),
  indeterminate: z.int().describe('Masked or erased so that a replay could differ, or up to a model.'),
  causes: z
    .array(z.object({ cause: Indeterminacy, count: z.int(), explanation: z.string() }))
    .describe('Why decisions are indeterminate.'),
  flips: z.array(Flip).describe('By rule: loosenings first, then the most frequent.'),
  omitted: z.int().describe('Decisions that change under further rules, for which `flips` has no room.'),
});
export type BacktestReport = z.infer<typeof BacktestReport>;

export const Backtest = z.object({
  id: z.string(),
  status: z.enum(['queued', 'running', 'done', 'failed']),
  progress: z.number().describe('From 0 to 1.'),
  fleet: z.string().nullable(),
  days: z.number(),
  against: Baseline,
  created_at: Time,
  report: BacktestReport.optional(),
  error: z.string().optional(),
});
export type Backtest = z.infer<typeof Backtest>;

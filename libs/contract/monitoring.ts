/** What monitored rules would have stopped, and enforcing them. */
import { z } from 'zod';
import { ErasedFromSpan, TimeRange } from './decision-search.js';
import { Time } from './lists.js';
import { remark } from './remark.js';
import { FleetName } from './tenancy.js';

export const MonitoringQuery = TimeRange.extend({ fleet: FleetName.optional() });
export type MonitoringQuery = z.infer<typeof MonitoringQuery>;

const counts = {
  ask: z.int().describe('Decisions in which it would have asked.'),
  deny: z.int().describe('Decisions that it would have denied.'),
};

const examples = z
  .array(z.object({ id: z.string(), at: Time, text: z.string() }))
  .describe('The three latest decisions, each with the start of its masked action.');

export const MonitoredRule = z.object({
  id: z.string().describe('`rule.ID`, or the id of a built-in rule, a list or a default.'),
  source: z.string(),
  monitored_by: z
    .enum(['mode', 'enforcement', 'ruleset'])
    .nullable()
    .describe(
      "Its own `mode`, a layer's `enforcement`, or a `ruleset` that is too early for it. Null if it has been enforced or removed since.",
    ),
  description: z.string().optional().describe('The rule as it is in force, on one line.'),
  ...counts,
  agents: z
    .array(z.object({ key_name: z.string(), fleet: z.string(), ...counts }))
    .describe('The ten that it would have stopped most.'),
  agent_count: z.int(),
  examples,
});
export type MonitoredRule = z.infer<typeof MonitoredRule>;

export const Monitoring = z.object({
  from: Time.describe('By default seven days before `to`. Later than was asked for, if `shortened`.'),
  to: Time,
  shortened: z.boolean().optional().describe('The span was too long to read in time, so only its newest part was.'),
  erased: ErasedFromSpan,
  decisions: z.int().describe('How many the span holds.'),
  would: z.object(counts).describe('How many of them would have been stricter with everything enforced.'),
  layers: z.array(z.string()).describe('The layers whose `enforcement: monitor` is in force: `org` or `fleet:NAME`.'),
  ruleset: z.int().describe('The ruleset in force. Where fleets differ, the earliest.'),
  ruleset_layers: z.array(z.string()).describe('The layers that need `ruleset: 2` for all of it to be in force.'),
  own_work: z
    .object({ asks: z.int(), examples })
    .describe("The asks that ruleset 2 would not have made, because they were only about the agent's own work."),
  rules: z
    .array(MonitoredRule)
    .describe('The busiest first, up to 200. One that would have stopped nothing is listed too.'),
  rule_count: z.int(),
});
export type Monitoring = z.infer<typeof Monitoring>;

export const NewEnforcement = z.strictObject({
  rule: z
    .string()
    .min(1)
    .max(128)
    .optional()
    .describe("A rule's id. Without it or `ruleset`, the layer's `enforcement` is set."),
  ruleset: z.literal(2).optional().describe('In place of a rule: switches the layer to this ruleset.'),
  fleet: FleetName.nullish().describe("A fleet's layer. By default the key's own fleet, else the organisation's."),
  comment: remark(2000),
});
export type NewEnforcement = z.infer<typeof NewEnforcement>;

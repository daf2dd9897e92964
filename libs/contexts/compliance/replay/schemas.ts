/**
 * What a replay reads of each type of event. The contexts' own declarations load the server, so the fields are named
 * again here. `schemas.test.ts` fails when one of these types changes its version.
 */
import { z } from 'zod';
import { DecisionRecord, EnvType, type LogEvent } from '#contract';
import { storedShape } from '#platform/stored-shape';

const Labels = z.record(z.string(), z.string());
const OfFleet = z.object({ fleet: z.string() });
const FleetOrAll = z.string().nullable();

const KeyTerms = z.object({
  owner: z.string().optional(),
  env_type: EnvType.optional(),
  unattended: z.boolean().optional(),
});

const Question = z.object({ text: z.string(), covers: z.object({ exact: z.string() }).optional() });

const schemas = {
  // A newer engine may have other steps.
  'decision.made': DecisionRecord.extend({ step: z.string() }),
  'tenant.created': z.object({ ruleset: z.int().optional() }),
  'fleet.created': OfFleet,
  'fleet.frozen': OfFleet,
  'fleet.unfrozen': OfFleet,
  'fleet.closed': OfFleet,
  'tenant.suspended': z.object({}),
  'tenant.resumed': z.object({}),
  'fleet.labelled': OfFleet.extend({ labels: Labels }),
  'key.issued': KeyTerms.extend({ name: z.string(), role: z.string(), fleet: FleetOrAll, labels: Labels.optional() }),
  'key.revoked': z.object({ key_id: z.string() }),
  'identity.changed': z.object({ workloads: z.array(KeyTerms.extend({ id: z.string() })) }),
  'workload.exchanged': OfFleet.extend({
    key_id: z.string(),
    workload_id: z.string(),
    name: z.string(),
    labels: Labels,
  }),
  'workload.ended': z.object({ workload_id: z.string() }),
  'policy.file_part_stored': z.object({ text: z.string() }),
  'policy.published': z.object({
    revision: z.int(),
    fleet: FleetOrAll,
    source: z.string(),
    files: z.array(z.object({ name: z.string(), parts: z.array(z.string()) })),
  }),
  'approval.opened': z.object({ questions: z.array(Question) }),
  'approval.settled': z.object({ approval_id: z.string(), status: z.string() }),
  'grant.created': OfFleet.extend({
    rule: z.string(),
    scope: z.string(),
    cover: z.string(),
    session: z.object({ key_id: z.string(), idle: z.number() }).optional(),
    expires_at: z.string().nullable(),
  }),
  'grant.used': z.object({ grant_id: z.string() }),
  'grant.revoked': z.object({ grant_id: z.string() }),
  'pairing.completed': z.object({ platform: z.string(), user_id: z.string(), fleet: FleetOrAll }),
  'pairing.revoked': z.object({ pairing_id: z.string() }),
};

type Type = keyof typeof schemas;
type Envelope = Pick<LogEvent, 'seq' | 'id' | 'at' | 'actor'>;

export type DataOf<Of extends Type> = z.infer<(typeof schemas)[Of]>;
export type KnownEvent = { [Of in Type]: Envelope & { readonly type: Of; readonly data: DataOf<Of> } }[Type];
export type DecisionEvent = Extract<KnownEvent, { type: 'decision.made' }>;

/** All of these types are at this version. */
export const readableVersion = 1;

export const readers: ReadonlyMap<string, z.ZodType> = new Map(
  Object.entries<z.ZodType>(schemas).map(([type, schema]) => [type, storedShape(schema)]),
);

/** Undefined for an event that bears on no decision, or that has been erased. Unknown fields are passed over. */
export function readEvent({
  seq,
  id,
  type,
  version,
  at,
  actor,
  data,
}: LogEvent): KnownEvent | 'unreadable' | undefined {
  const reader = readers.get(type);
  if (!reader || data === null) return undefined;
  const parsed = version === readableVersion ? reader.safeParse(data) : undefined;
  return parsed?.success ? ({ seq, id, type, at, actor, data: parsed.data } as KnownEvent) : 'unreadable';
}

/** Prepares events for the `append_events` function, and reads its answer. */
import type { Actor } from '#contract';
import type { OutboxJob } from '../jobs/job.js';
import { randomHex, type NewEvent, type RecordedEvent } from './event.js';
import { canonicalJson, digestOf } from './hash.js';

export interface Idempotency {
  readonly key: string;
  /** Tells a retry from another request that reuses the key. */
  readonly fingerprint: string;
}

/** Events that are stored together or not at all. */
export interface Entry {
  readonly actor: Actor;
  readonly events: readonly NewEvent[];
  readonly idempotency?: Idempotency;
  /** The ids of what it relies on, each once. It is stale if `append_events` finds that one no longer stands. */
  readonly reliesOn?: readonly string[];
}

export interface Draft extends Pick<Entry, 'actor' | 'events'> {
  readonly json: string;
}

/** `stale`: its epoch, its actor's key or what it relies on has changed. `repeated`: its idempotency key is known. */
type Skip = 'stale' | 'repeated';

interface Accepted {
  readonly at: string;
  readonly first_seq: number;
  /** Why entries were left out, by the id of their first event. */
  readonly skips: Readonly<Record<string, Skip>> | null;
  readonly owed: readonly { tenant_id: string; name: string; subject: string; traceparent: string | null }[] | null;
}

/** `stale`: the epoch has changed. `busy`: the head is locked, and the caller would not wait for it. */
export type Receipt = Accepted | { readonly refused: 'stale' | 'busy' };

/** A NUL or half a surrogate pair, as `JSON.stringify` spells them. Neither jsonb nor RFC 8785 can hold one. */
const unstorable = /\\\\|\\u(?:0000|d[89a-f][0-9a-f]{2})/g;

export const storableText = (text: string): string => storable(text).value;

function storable<T>(value: T): { value: T; json: string } {
  const json = canonicalJson(value);
  if (!json.includes('\\u')) return { value, json };
  const mended: T = JSON.parse(json.replace(unstorable, (found) => (found === '\\\\' ? found : '\uFFFD')));
  return { value: mended, json: canonicalJson(mended) };
}

/** A key's actor is the same object in each of its requests. It travels as a string, since the hash covers its text. */
const storableActors = new WeakMap<Actor, { value: Actor; quoted: string }>();

function storableActor(given: Actor) {
  let actor = storableActors.get(given);
  if (!actor) {
    const { value, json } = storable(given);
    storableActors.set(given, (actor = { value, quoted: JSON.stringify(json) }));
  }
  return actor;
}

const member = (name: string, value: unknown): string => (value ? `,"${name}":${JSON.stringify(value)}` : '');

export function draft(
  { actor: givenActor, events: givenEvents, idempotency, reliesOn }: Entry,
  traceparent?: string,
): Draft {
  const actor = storableActor(givenActor);
  const events: NewEvent[] = [];
  const rows = givenEvents.map((event, index) => {
    const data = storable(event.data);
    events.push(data.value === event.data ? event : { ...event, data: data.value });
    const salt = randomHex();
    return (
      `{"id":"${event.id}","type":"${event.type}","version":${event.version},"actor":${actor.quoted}` +
      `,"data":${data.json},"salt":"${salt}","digest":"${digestOf(salt, data.json)}"` +
      member('stream', event.stream) +
      member('traceparent', traceparent) +
      member('changes_epoch', event.changesEpoch) +
      member('format', event.format) +
      (index > 0
        ? member('follows', true)
        : member('key', idempotency?.key) +
          member('fingerprint', idempotency?.fingerprint) +
          member('grants', reliesOn?.length && reliesOn)) +
      '}'
    );
  });
  return { actor: actor.value, events, json: rows.join(',') };
}

export const payloadOf = (drafts: readonly Draft[]): string => `[${drafts.map(({ json }) => json).join(',')}]`;

/** What became of an entry: its events, or the reason why it was left out. */
export type Appended = RecordedEvent[] | Skip;

export function outcomesOf(drafts: readonly Draft[], receipt: Receipt): Appended[] {
  if ('refused' in receipt) return drafts.map(() => 'stale');
  const { at, skips } = receipt;
  let seq = receipt.first_seq;
  return drafts.map(
    ({ actor, events }) =>
      skips?.[events[0]?.id ?? ''] ?? events.map(({ id, type, data }) => ({ seq: seq++, id, type, at, actor, data })),
  );
}

/** The jobs that the database's own projections left due. */
export function jobsOf(receipt: Receipt): OutboxJob[] {
  if ('refused' in receipt || !receipt.owed) return [];
  return receipt.owed.map(({ tenant_id, name, subject, traceparent }) => ({
    tenantId: tenant_id,
    name,
    subject,
    traceparent: traceparent ?? undefined,
  }));
}

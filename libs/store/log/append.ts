/** Prepares events for the `append_events` function, and reads its answer. */
import type { Actor } from '#contract';
import { randomBlock, type NewEvent, type RecordedEvent } from './event.js';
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
}

export interface Draft {
  readonly entry: Entry;
  readonly json: string;
}

/** Only `epoch` is present when the fence refused the append. */
export interface Receipt {
  readonly epoch: number;
  readonly at?: string;
  readonly first_seq?: number;
  readonly repeats?: string[];
}

/** A NUL or half a surrogate pair, as `JSON.stringify` spells them. Neither jsonb nor RFC 8785 can hold one. */
const unstorable = /\\\\|\\u(?:0000|d[89a-f][0-9a-f]{2})/g;

function storable<T>(value: T): { value: T; json: string } {
  const json = canonicalJson(value);
  if (!json.includes('\\u')) return { value, json };
  const mended: T = JSON.parse(json.replace(unstorable, (found) => (found === '\\\\' ? found : '\uFFFD')));
  return { value: mended, json: canonicalJson(mended) };
}

export function draft({ actor: givenActor, events: givenEvents, idempotency }: Entry): Draft {
  const actor = storable(givenActor);
  const events: NewEvent[] = [];
  const rows = givenEvents.map((event, index) => {
    const data = storable(event.data);
    events.push(data.value === event.data ? event : { ...event, data: data.value });
    const salt = randomBlock().toString('hex');
    const envelope = JSON.stringify({
      id: event.id,
      type: event.type,
      version: event.version,
      stream: event.stream,
      actor: actor.json,
      salt,
      digest: digestOf(salt, data.json),
      follows: index > 0 || undefined,
      key: index > 0 ? undefined : idempotency?.key,
      fingerprint: index > 0 ? undefined : idempotency?.fingerprint,
    });
    return `${envelope.slice(0, -1)},"data":${data.json}}`;
  });
  return { entry: { actor: actor.value, events, idempotency }, json: rows.join(',') };
}

export const payloadOf = (drafts: readonly Draft[]): string => `[${drafts.map(({ json }) => json).join(',')}]`;

export const raisesEpoch = (drafts: readonly Draft[]): boolean =>
  drafts.some(({ entry }) => entry.events.some((event) => event.raisesEpoch));

/** What became of an entry: its events, or the reason why it was left out. */
export type Appended = RecordedEvent[] | 'stale' | 'repeated';

export function outcomesOf(drafts: readonly Draft[], { at, first_seq, repeats }: Receipt): Appended[] {
  if (at === undefined || first_seq === undefined) return drafts.map(() => 'stale');
  let seq = first_seq;
  return drafts.map(({ entry: { actor, events } }) =>
    events.some(({ id }) => repeats?.includes(id))
      ? 'repeated'
      : events.map(({ id, type, version, data }) => ({ seq: seq++, id, type, version, at, actor, data })),
  );
}

/** The registry of event types. A context declares each of its own once, and what is read from the log is parsed by it. */
import { z } from 'zod';
import type { LogEvent } from '#contract';
import { newId, type NewEvent, type RecordedEvent } from './event.js';
import { storedShape } from './stored-shape.js';

interface EventOptions<Data> {
  /** That of the schema, 1 by default. A replica cannot read a version above its own, so see `format`. */
  readonly version?: number;
  /** For each older version, its schema with a transform into the next. */
  readonly upcasters?: Readonly<Record<number, z.ZodType>>;
  /** An erasure may blank its data, so no lasting state is built from it. A trigger on `events` refuses any other. */
  readonly erasable?: boolean;
  /** The aggregate that is loaded from it. */
  readonly stream?: (data: Data, id: string) => string | undefined;
  /** It changes what replicas cache, or what any entry in flight may rest on. */
  readonly changesEpoch?: boolean;
  /** Without it more might be allowed, so its loss in a failover freezes the tenant. By default, as `changesEpoch`. */
  readonly restricts?: boolean;
  /** A replica of an older `storeFormat` would misread it, so from then on such replicas answer this tenant with 503. */
  readonly format?: (data: Data) => number | undefined;
}

export interface EventType<Data> {
  (data: Data, id?: string): NewEvent<Data>;
  readonly type: string;
  /** False for an event whose data has been erased. */
  is(this: void, event: RecordedEvent): event is RecordedEvent<Data>;
  /** For a stored event that has to be there, of this type, and not erased. */
  parse(this: void, stored: StoredEvent | null): RecordedEvent<Data>;
}

interface Declaration {
  readonly erasable: boolean;
  /** One for each version from 1: the upcasters, and last the current schema. */
  readonly schemas: readonly z.ZodType[];
}

const declarations = new Map<string, Declaration>();

export const declaredEvents = () =>
  [...declarations].map(([type, { schemas, erasable }]) => ({ type, version: schemas.length, erasable }));

export function defineEvent<Data extends object>(
  type: string,
  schema: z.ZodType<Data>,
  {
    version = 1,
    upcasters = {},
    erasable = false,
    stream,
    changesEpoch,
    restricts = changesEpoch,
    format,
  }: EventOptions<Data> = {},
): EventType<Data> {
  if (declarations.has(type)) throw new Error(`The event ${type} is declared twice.`);
  const older = Array.from({ length: version - 1 }, (_, index) => {
    const upcaster = upcasters[index + 1];
    if (!upcaster) throw new Error(`The event ${type} is at version ${version}: add an upcaster from ${index + 1}.`);
    return upcaster;
  });
  declarations.set(type, { erasable, schemas: [...older, schema].map(storedShape) });

  const create = (data: Data, id = newId()) => ({
    id,
    type,
    version,
    data,
    stream: stream?.(data, id),
    changesEpoch,
    restricts,
    format: format?.(data),
  });
  const is = (event: RecordedEvent): event is RecordedEvent<Data> => event.type === type && event.data !== null;
  const parse = (stored: StoredEvent | null) => {
    const event = stored && parseEvent(stored);
    if (event && is(event)) return event;
    throw new Error(`An event ${type} that a table refers to is missing or erased. Check the log's hash chain.`);
  };
  return Object.assign(create, { type, is, parse });
}

export type StoredEvent = Pick<LogEvent, 'seq' | 'id' | 'type' | 'version' | 'at' | 'actor' | 'data'>;

/** Checks a stored event, and brings its data up to the current version. */
export function parseEvent(stored: StoredEvent): RecordedEvent {
  const { seq, id, type, at, actor } = stored;
  return { seq, id, type, at, actor, data: currentData(stored) };
}

function currentData({ seq, type, version, data }: StoredEvent): unknown {
  const declared = declarations.get(type);
  // A type that a newer replica has added matches no reader here.
  if (!declared || (data === null && declared.erasable)) return data;
  const unreadable = (why: string) => new Error(`Event ${seq} (${type}, version ${version}) cannot be read: ${why}`);
  const { schemas } = declared;
  if (!schemas[version - 1]) throw unreadable(`this Gatehouse knows versions up to ${schemas.length}. Upgrade it.`);
  return schemas.slice(version - 1).reduce((older, schema) => {
    const parsed = schema.safeParse(older);
    if (parsed.success) return parsed.data;
    throw unreadable(`its data does not fit its schema. Check the log's hash chain.\n${z.prettifyError(parsed.error)}`);
  }, data);
}

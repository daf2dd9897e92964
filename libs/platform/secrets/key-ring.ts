/** The installation's root keys as the database keeps them: in one row, each wrapped under the operator's secret. */
import { randomBytes, randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { Refusal } from '#contract';
import type { Database, Db } from '../database/database.js';
import type { LaterKey } from '../database/tables.js';
import { decrypt, derive, encrypt } from './cipher.js';

export interface Ring {
  /** The first key. */
  readonly value: string;
  readonly wrapped: boolean;
  readonly later: readonly LaterKey[];
}

type Secret = string | undefined;

const newRoot = () => randomBytes(32).toString('hex');

const wrap = (root: string, secret: Secret) => (secret ? encrypt(derive(secret, 'root'), '', root) : root);

/** One of the ring's values. Undefined if the secret is not the ring's. */
export function unwrap({ wrapped }: Ring, value: string, secret: Secret): string | undefined {
  if (!wrapped) return value;
  return secret === undefined ? undefined : decrypt(derive(secret, 'root'), '', value);
}

/** The same ring in plain, if one of the secrets opens it. */
export function unwrapRing(ring: Ring, secrets: readonly Secret[]): Ring | undefined {
  const secret = secrets.find((each) => unwrap(ring, ring.value, each));
  const value = unwrap(ring, ring.value, secret);
  if (value === undefined) return undefined;
  const later = ring.later.map((key, index) => {
    const root = unwrap(ring, key.value, secret);
    if (!root) throw new Error(`Root key ${index + 2} is damaged. Restore the table root_key from a backup.`);
    return { ...key, value: root };
  });
  return { value, wrapped: false, later };
}

const rowOf = ({ value, later }: Ring, secret: Secret) => ({
  value: wrap(value, secret),
  wrapped: secret !== undefined,
  later: JSON.stringify(later.map((key) => ({ ...key, value: wrap(key.value, secret) }))),
});

const wrongSecret = () =>
  new Error(
    'This database was set up with another GATEHOUSE_SECRET_KEY. Set that one; or, to change it, give the old one as GATEHOUSE_PREVIOUS_SECRET_KEY.',
  );

export const selectRing = (db: Db) => db.selectFrom('root_key').select(['value', 'wrapped', 'later']);

/** In one round trip, and within the usual time-out. */
export async function readRing(database: Database): Promise<Ring | undefined> {
  const [ring] = await database.call<Ring>(
    { name: 'read_root_key', text: 'select value, wrapped, later from root_key' },
    [],
  );
  return ring;
}

/** Makes the first key on first use, and wraps every key anew when the operator's secret has changed. */
export function openRing({ owner }: Database, secret: Secret, previous: Secret): Promise<Ring> {
  return owner.transaction().execute(async (db) => {
    await db
      .insertInto('root_key')
      .values(rowOf({ value: newRoot(), wrapped: false, later: [] }, secret))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const stored = await selectRing(db).forUpdate().executeTakeFirstOrThrow();
    const ring = unwrapRing(stored, [secret, previous]);
    if (!ring) throw wrongSecret();
    if (stored.wrapped ? !unwrap(stored, stored.value, secret) : secret)
      await db.updateTable('root_key').set(rowOf(ring, secret)).execute();
    return ring;
  });
}

function changeLaterKeys({ owner }: Database, change: (ring: Ring, now: Date) => LaterKey[]): Promise<void> {
  return owner.transaction().execute(async (db) => {
    await sql`set local lock_timeout = '5s'`.execute(db);
    const now = sql<Date>`clock_timestamp()`.as('now');
    const ring = await selectRing(db).select(now).forUpdate().executeTakeFirstOrThrow();
    await db
      .updateTable('root_key')
      .set({ later: JSON.stringify(change(ring, ring.now)) })
      .execute();
  });
}

export function requireSecret(ring: Ring, secret: Secret): void {
  if (!unwrap(ring, ring.value, secret))
    throw new Refusal(
      'conflict',
      'GATEHOUSE_SECRET_KEY has changed since this process started. Restart every process with the new one, and then rotate the root key.',
    );
}

/** Wrapped under the secret, and not under an older key, which may be the one that leaked. Returns its id. */
export async function addKey(database: Database, secret: Secret): Promise<string> {
  const id = randomUUID();
  await changeLaterKeys(database, (ring) => {
    requireSecret(ring, secret);
    return [...ring.later, { id, value: wrap(newRoot(), ring.wrapped ? secret : undefined), started_at: null }];
  });
  return id;
}

/** Also the keys before it that a rotation which was cut short has left. */
export function startKey(database: Database, id: string): Promise<void> {
  return changeLaterKeys(database, ({ later }, now) => {
    const last = later.findIndex((key) => key.id === id);
    if (last < 0)
      throw new Refusal('conflict', 'The database has lost the new root key, as in a failover. Rotate again.');
    return later.map((key, index) =>
      index > last ? key : { ...key, started_at: key.started_at ?? now.toISOString() },
    );
  });
}

/** Keeps processes from starting until the transaction ends. */
export const lockRootKey = (db: Db) => sql`lock table root_key in exclusive mode`.execute(db);

/** Puts a plain ring in place of that of a database which has no tenants. */
export async function replaceRing(db: Db, ring: Ring, secret: Secret, previous: Secret): Promise<void> {
  const present = await db.deleteFrom('root_key').returning(['value', 'wrapped', 'later']).executeTakeFirst();
  if (present && !unwrapRing(present, [secret, previous])) throw wrongSecret();
  await db.insertInto('root_key').values(rowOf(ring, secret)).execute();
}

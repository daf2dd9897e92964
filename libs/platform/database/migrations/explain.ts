/** Names the cause and the remedy when the first contact with a database fails. */
import { sql } from 'kysely';
import type { Database } from '../database.js';
import { asRefusal, fieldOf, isLockTimeout } from '../errors.js';

const untrustedCertificate = /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|ERR_TLS_CERT_ALTNAME_INVALID/;

/** `known` are the names of this version's migrations, in order. */
export async function explain(error: unknown, owner: Database['owner'], known: readonly string[]): Promise<Error> {
  const advice = await adviceOn(error, owner, known);
  return advice ? new Error(advice, { cause: error }) : asRefusal(error);
}

async function adviceOn(error: unknown, owner: Database['owner'], known: readonly string[]) {
  if (!(error instanceof Error)) return undefined;
  const code = fieldOf(error, 'code');
  if (untrustedCertificate.test(code)) {
    return (
      `The database's TLS certificate is not trusted (${error.message}). Unlike psql, Gatehouse checks it and its host name under every sslmode that encrypts. ` +
      'Add sslrootcert=FILE to GATEHOUSE_DATABASE_URL to name its authority, or uselibpqcompat=true to give sslmode=require its usual meaning, which checks nothing.'
    );
  }
  if (isLockTimeout(error))
    return 'The schema could not be migrated, because other work kept its tables locked for two minutes. Nothing was changed. Try again when it has ended, as when a backup is done.';
  if (code === '3F000' || (code === '42501' && error.message.includes('schema'))) return missingPrivilege(owner);
  if (error.message.startsWith('corrupted migrations')) return strangeMigrations(owner, known);
  return undefined;
}

async function missingPrivilege(owner: Database['owner']): Promise<string> {
  const { user, database, schema } = await owner
    .selectNoFrom([
      sql<string>`quote_ident(current_user)`.as('user'),
      sql<string>`quote_ident(current_database())`.as('database'),
      sql<string>`quote_ident(coalesce(current_schema(), 'public'))`.as('schema'),
    ])
    .executeTakeFirstOrThrow();
  return (
    `The database user ${user} may not create tables in the schema ${schema}. As an administrator, in that database, run: ` +
    `GRANT USAGE, CREATE ON SCHEMA ${schema} TO ${user}; or make it the owner: ALTER DATABASE ${database} OWNER TO ${user};`
  );
}

/** `kysely_migration` is where every application that uses Kysely keeps its migrations, unless it says otherwise. */
async function strangeMigrations(owner: Database['owner'], known: readonly string[]): Promise<string | undefined> {
  const { rows } = await sql<{ name: string }>`select name from kysely_migration order by timestamp, name`.execute(
    owner,
  );
  const strange = rows.map(({ name }) => name).filter((name) => !known.includes(name));
  if (strange.length === 0) return undefined;
  const continuesOurs = (name: string) => /^\d{4}-/.test(name) && Number.parseInt(name) > known.length;
  if (rows.length - strange.length === known.length && strange.every(continuesOurs))
    return 'This database was migrated by a newer Gatehouse. Run that version or a later one.';
  return `The table kysely_migration holds migrations that are not Gatehouse's, such as "${strange[0]}", so another application uses this database. Give Gatehouse a database of its own.`;
}

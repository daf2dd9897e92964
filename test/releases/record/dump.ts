/** A database as plain SQL that PGlite and any supported Postgres can run. */
import { execFileSync } from 'node:child_process';
import { postgresProgram } from '../../support/servers.js';

const preamble = `-- Made by infra/scripts/pin-release.mjs. Every key and token in it is for tests only.
do $$ begin
  create role gatehouse_app nologin;
exception when duplicate_object or unique_violation then null;
end $$;
set check_function_bodies = false;
`;

/** psql's own commands, comments, and settings that differ between versions of Postgres. */
const unportable = /^(?:\\(?:un)?restrict .*|--|-- (?:Name|Data for|Dumped|PostgreSQL).*|SET \w+ = .*;)\n+/gm;

/** Without the row by which a database would know that it has been restored, and freeze its tenants. */
export function dump(databaseUrl: string) {
  const args = ['--inserts', '--no-owner', '--exclude-table-data=database_state', databaseUrl];
  const sql = execFileSync(postgresProgram('pg_dump'), args, { encoding: 'utf8', maxBuffer: 1 << 26 });
  return preamble + sql.replace(unportable, '');
}

/** The tables of an installation as Postgres' catalogue lists them, so that no list has to be kept up. */
import { sql } from 'kysely';
import type { Db } from './database.js';

export interface Table {
  readonly name: string;
  /** Without generated ones. */
  readonly columns: string[];
  /** The columns of its primary key, in order. */
  readonly key: { readonly column: string; readonly type: string }[];
  /** The tables that its foreign keys refer to. */
  readonly parents: string[];
  /** Those that fire on an insert. */
  readonly triggers: string[];
  readonly isOwn: boolean;
  readonly policies: string[];
}

/** Each after those that it refers to. Kysely's own are left out. */
export async function listTables(db: Db): Promise<Table[]> {
  const { rows } = await sql<Table>`
    select relname::text as name, pg_has_role(relowner, 'usage') as "isOwn",
      array(select attname::text from pg_attribute
        where attrelid = t.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum) as columns,
      (select coalesce(json_agg(json_build_object('column', attname, 'type', format_type(atttypid, null)) order by place), '[]')
        from pg_constraint, unnest(conkey) with ordinality as parts(number, place), pg_attribute
        where conrelid = t.oid and contype = 'p' and attrelid = t.oid and attnum = number) as key,
      array(select parent.relname::text from pg_constraint join pg_class as parent on parent.oid = confrelid
        where conrelid = t.oid and confrelid <> t.oid) as parents,
      array(select tgname::text from pg_trigger
        where tgrelid = t.oid and not tgisinternal and tgenabled = 'O' and tgtype & 4 <> 0) as triggers,
      array(select polname::text from pg_policy where polrelid = t.oid) as policies
    from pg_class as t
    where relnamespace = (select relnamespace from pg_class where oid = 'kysely_migration'::regclass)
      and relkind in ('r', 'p') and not relispartition and relname !~ '^kysely_migration'
    order by relname`.execute(db);

  const ordered = new Set<Table>();
  const add = (table: Table) => {
    for (const parent of rows.filter(({ name }) => table.parents.includes(name))) add(parent);
    ordered.add(table);
  };
  rows.forEach(add);
  return [...ordered];
}

/** By its policy, since somebody else's table in the same schema may have a `tenant_id` too. */
export const isByTenant = ({ policies }: Table): boolean => policies.includes('own_tenant');

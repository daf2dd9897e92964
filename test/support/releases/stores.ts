/** A released store, loaded as it was left, in either mode. */
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { expect } from 'vitest';
import { Installation, type Env } from '../installation.js';
import { scratchFolder } from '../programs.js';
import { Api } from '../tenant.js';
import type { Release } from './releases.js';

type Query = (text: string) => Promise<any[]>;

async function withPglite<T>(dataDir: string, work: (pglite: PGlite) => Promise<T>) {
  const pglite = await PGlite.create(join(dataDir, 'postgres'));
  return work(pglite).finally(() => pglite.close());
}

/** Making a data folder takes seconds, so each release's is made once and copied. */
const dataFolders = new Map<Release, string>();

async function dataFolderOf(release: Release) {
  if (!dataFolders.has(release)) {
    const folder = scratchFolder('released');
    await withPglite(folder, (pglite) => pglite.exec(release.text('store.sql')));
    writeFileSync(join(folder, 'secret.key'), release.json('test-only-keys.json').secret_key);
    dataFolders.set(release, folder);
  }
  const copy = scratchFolder('data');
  cpSync(dataFolders.get(release)!, copy, { recursive: true });
  return copy;
}

export const loadStore = {
  embedded: async (release: Release, env: Env) =>
    Installation.embedded({ ...env, GATEHOUSE_DATA_DIR: await dataFolderOf(release) }),

  async production(release: Release, env: Env, postgresUrl?: string) {
    const { secret_key } = release.json('test-only-keys.json');
    const installation = await Installation.postgres({ ...env, GATEHOUSE_SECRET_KEY: secret_key }, { postgresUrl });
    await installation.sql(release.text('store.sql'));
    return installation;
  },
};

/** Repeats the requests that the release answered on this store. They change it, so this works once a store. */
export async function expectRecordedAnswers(release: Release, url: string) {
  const { keys } = release.json('test-only-keys.json');
  for (const { as: holder, method, path, body, headers, status, answer } of release.json('answers.json')) {
    const got = await new Api(url, keys[holder]).request(method, path, body, headers);
    const request = `${holder}: ${method} ${path} ${JSON.stringify(body) ?? ''}`;
    expect.soft(got, request).toMatchObject({ status, ...(answer && { body: answer }) });
  }
}

/** Every row of every table but `heads`, whose epochs a rebuild raises. No process may have an embedded store open. */
export function rowsOf(installation: Installation) {
  async function read(query: Query) {
    const tables = await query(
      `select tablename from pg_tables where schemaname = 'public' and tablename not in ('heads', 'database_state')`,
    );
    const selects = tables.map(
      ({ tablename }) => `select '${tablename} ' || to_jsonb(t)::text as row from ${tablename} t`,
    );
    return (await query(`${selects.join(' union all ')} order by 1`)).map(({ row }) => row);
  }
  const dataDir = installation.env.GATEHOUSE_DATA_DIR;
  if (!dataDir) return read((text) => installation.sql(text));
  return withPglite(dataDir, (pglite) => read(async (text) => (await pglite.query(text)).rows));
}

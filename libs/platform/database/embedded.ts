/** PGlite behind the pool interface that Kysely expects: one connection, lent to one borrower at a time. */
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { PGlite } from '@electric-sql/pglite';
import type { PostgresPoolClient } from 'kysely';
import pLimit from 'p-limit';
import type { Connector, Statement } from './connector.js';
import { lockDirectory } from './directory-lock.js';

export async function openEmbedded(dataDir: string): Promise<Connector> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const unlock = await lockDirectory(dataDir);
  const directory = join(dataDir, 'postgres');
  if (!existsSync(directory)) await initialise(directory);
  const pglite = await PGlite.create(directory);

  const limit = pLimit(1);
  // PGlite never yields to the event loop by itself. Waiting one turn lets requests arrive, and so share a commit.
  const exclusively = <T>(work: () => Promise<T>) => limit(() => setImmediate().then(work));
  const borrow = () =>
    new Promise<() => void>((lend) => void exclusively(() => new Promise<void>((release) => lend(release))));

  const query = async (text: string, values: readonly unknown[]) => {
    const result = values.length > 0 ? await pglite.query(text, [...values]) : (await pglite.exec(text)).at(-1);
    // Kysely reports a count only for these commands; which of them it was does not matter to it.
    return { command: 'UPDATE', rowCount: result?.affectedRows ?? 0, rows: result?.rows ?? [] };
  };

  return {
    perTenant: 2,
    // Nothing in process can fall silent, so there is nothing to time out.
    pool: () => ({
      connect: async () => ({ query, release: await borrow() }) as unknown as PostgresPoolClient,
      async end() {
        await exclusively(() => pglite.close());
        await unlock();
      },
    }),
    async call<Row>({ text }: Statement, values: unknown[]) {
      return (await exclusively(() => query(text, values))).rows as Row[];
    },
  };
}

/** Builds the cluster beside its place, so that a first start cut short leaves nothing half made. */
async function initialise(directory: string): Promise<void> {
  const draft = `${directory}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  await rename(draft, directory);
}

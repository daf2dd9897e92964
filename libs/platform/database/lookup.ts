/** Calls an SQL function for many callers, of any tenant, in one query. */
import { CompiledQuery } from 'kysely';
import { Batcher } from '../concurrency/batcher.js';
import type { Database, Db, Statement } from './database.js';

export class Lookup<Arguments extends object, Result> {
  private readonly statement: Statement;

  // A query already in flight may have missed a change that has since returned, so a newcomer waits for the next.
  // Weights are characters of JSON.
  private readonly calls = new Batcher<string, Result | null>(
    { batch: 128 << 10, backlog: 16 << 20, overlap: { waiting: 1, batches: 2 } },
    (_, wanted) => this.query(wanted),
  );

  /** The function confines itself to a tenant, and returns JSON. `parameters` gives their SQL types, in order. */
  constructor(
    private readonly database: Database,
    name: string,
    parameters: Record<keyof Arguments, string>,
  ) {
    const columns = Object.entries<string>(parameters).map(([column, type]) => `${column} ${type}`);
    const call = `${name}(${Object.keys(parameters).join(', ')})`;
    this.statement = { name, text: `select ${call} as result from jsonb_to_recordset($1) as (${columns.join(', ')})` };
  }

  /** As of a moment after this call. */
  find(given: Arguments): Promise<Result | null> {
    const json = JSON.stringify(given);
    return this.calls.submit('', json, json.length);
  }

  /** In the caller's own transaction, for one that may take too long to make others wait for it. */
  async findIn(db: Db, given: Arguments): Promise<Result | null> {
    const query = CompiledQuery.raw(this.statement.text, [JSON.stringify([given])]);
    return (await db.executeQuery<{ result: Result | null }>(query)).rows[0]?.result ?? null;
  }

  private async query(wanted: string[]): Promise<(Result | null)[]> {
    const distinct = [...new Set(wanted)];
    const rows = await this.database.call<{ result: Result | null }>(this.statement, [`[${distinct.join(',')}]`]);
    const results = new Map(distinct.map((json, index) => [json, rows[index]?.result]));
    return wanted.map((json) => results.get(json) ?? null);
  }
}

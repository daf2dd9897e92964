/** Calls an SQL function for many callers, of any tenant, in one query. On Citus each call goes alone, to its tenant's worker. */
import { CompiledQuery } from 'kysely';
import { Batcher } from '../concurrency/batcher.js';
import type { Statement } from './connector.js';
import type { Database, Db } from './database.js';

export class Lookup<Arguments extends { tenant: unknown }, Result> {
  private readonly together: Statement;
  private readonly alone: Statement;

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
    private readonly parameters: Record<keyof Arguments, string>,
  ) {
    const columns = Object.entries<string>(parameters).map(([column, type]) => `${column} ${type}`);
    const call = `${name}(${Object.keys(parameters).join(', ')})`;
    this.together = { name, text: `select ${call} as result from jsonb_to_recordset($1) as (${columns.join(', ')})` };
    const placeholders = Object.values<string>(parameters).map((type, index) => `$${index + 1}::${type}`);
    this.alone = { name: `${name}_alone`, text: `select ${name}(${placeholders.join(', ')}) as result` };
  }

  /** As of a moment after this call. */
  find(given: Arguments): Promise<Result | null> {
    if (this.database.isDistributed) return this.findAlone(given);
    const json = JSON.stringify(given);
    return this.calls.submit('', json, json.length);
  }

  /** In the caller's own transaction, for one that may take too long to make others wait for it. */
  async findIn(db: Db, given: Arguments): Promise<Result | null> {
    const query = CompiledQuery.raw(this.alone.text, this.valuesOf(given));
    return (await db.executeQuery<{ result: Result | null }>(query)).rows[0]?.result ?? null;
  }

  private async findAlone(given: Arguments): Promise<Result | null> {
    const [row] = await this.database.call<{ result: Result | null }>(
      this.alone,
      this.valuesOf(given),
      String(given.tenant),
    );
    return row?.result ?? null;
  }

  private valuesOf(given: Arguments): unknown[] {
    return Object.keys(this.parameters).map((name) => Reflect.get(given, name) ?? null);
  }

  private async query(wanted: string[]): Promise<(Result | null)[]> {
    const distinct = [...new Set(wanted)];
    const rows = await this.database.call<{ result: Result | null }>(this.together, [`[${distinct.join(',')}]`]);
    const results = new Map(distinct.map((json, index) => [json, rows[index]?.result]));
    return wanted.map((json) => results.get(json) ?? null);
  }
}

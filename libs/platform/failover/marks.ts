/**
 * High-water marks outside Postgres: each tenant's newest event and newest restriction, in this process and in one Redis hash.
 * Positions are comparable only on one run of one server, so each mark names its server.
 * A restored dump shares the hash with its original, which may still be running, so each mark names its origin too.
 */
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Position } from '../event-log/event.js';
import type { RedisConnections } from '../redis/connections.js';

const Mark = z.object({
  tenantId: z.guid(),
  kind: z.enum(['event', 'restriction']),
  origin: z.string(),
  server: z.string(),
  seq: z.int(),
  id: z.guid(),
  type: z.string().regex(/^[\w.]+$/),
  at: z.iso.datetime(),
});
export type Mark = z.infer<typeof Mark>;

const perCommand = 500;
const lifetime = 30 * 24 * 3600;

/** Takes pairs of a field and a mark, and never lowers one. */
const raise = `
  local function seq(mark) return tonumber(string.match(mark or '', '"seq":(%d+)')) or 0 end
  for i = 1, #ARGV, 2 do
    if seq(ARGV[i + 1]) > seq(redis.call('hget', KEYS[1], ARGV[i])) then redis.call('hset', KEYS[1], ARGV[i], ARGV[i + 1]) end
  end`;

const claimToken = `
  redis.call('hsetnx', KEYS[1], 'token', ARGV[1])
  redis.call('expire', KEYS[1], ${lifetime})
  return redis.call('hget', KEYS[1], 'token')`;

const fieldOf = ({ tenantId, kind, server }: Pick<Mark, 'tenantId' | 'kind' | 'server'>) =>
  `${tenantId} ${kind} ${server}`;

export class Marks {
  private readonly known = new Map<string, Mark>();
  private readonly unsaved = new Set<Mark>();
  private place: { readonly key: string; readonly origin: string; readonly server: string } | undefined;

  /** Without Redis there is no server to fail over, and nothing is marked. */
  constructor(private readonly redis?: RedisConnections) {}

  /** The server on which commits are taken to be. */
  get server(): string | undefined {
    return this.place?.server;
  }

  moveTo(databaseId: string, { origin, server }: Pick<Mark, 'origin' | 'server'>): void {
    this.place = { key: `${this.redis?.prefix}:marks:${databaseId}`, origin, server };
  }

  /** For a committed event. It reaches Redis with the next `save`. */
  note(tenantId: string, kind: Mark['kind'], { seq, id, type, at }: Position): Mark | undefined {
    if (!this.place) return undefined;
    const mark = { tenantId, kind, origin: this.place.origin, server: this.place.server, seq, id, type, at };
    const field = fieldOf(mark);
    const before = this.known.get(field);
    if (before && before.seq >= seq) return before;
    if (before) this.unsaved.delete(before);
    this.known.set(field, mark);
    this.unsaved.add(mark);
    return mark;
  }

  /** Resolves once Redis has it, or has failed: a freeze must work while Redis is down. */
  async noteRestriction(tenantId: string, position: Position): Promise<void> {
    const mark = this.note(tenantId, 'restriction', position);
    if (mark && this.unsaved.has(mark)) await this.save([mark]).catch((error: unknown) => this.redis?.report(error));
  }

  async save(marks = [...this.unsaved]): Promise<void> {
    for (let first = 0; first < marks.length; first += perCommand) {
      const some = marks.slice(first, first + perCommand);
      await this.run(raise, ...some.flatMap((mark) => [fieldOf(mark), JSON.stringify(mark)]));
      for (const mark of some) this.unsaved.delete(mark);
    }
  }

  /**
   * A random value that lasts as long as the hash. It is stored in Postgres afterwards, so a database that has it also
   * has every commit from before the hash began. Undefined if Redis fails.
   */
  token(): Promise<string | undefined> {
    return this.run(claimToken, randomUUID()).then(String, () => undefined);
  }

  /**
   * The marks that were made on other servers. `shared` is absent if Redis fails, and they are then this process's alone.
   * Only a database that has just been restored takes the marks of other origins, so a copy cannot freeze its original.
   */
  async foreign(isRestored: boolean): Promise<{ marks: Mark[]; shared?: { token: string | null } }> {
    const shared = await this.load().catch(() => undefined);
    const saved = shared?.marks.filter(({ origin }) => isRestored || origin === this.place?.origin) ?? [];
    const marks = [...this.known.values(), ...saved].filter(({ server }) => server !== this.server);
    return { marks, shared };
  }

  /** Once they have been checked, `kept` are carried over to this server, and the rest dropped. Other origins' stay in Redis. */
  async settle(checked: readonly Mark[], kept: readonly Mark[]): Promise<void> {
    for (const mark of kept) this.note(mark.tenantId, mark.kind, mark);
    await this.save();
    const fields = checked.filter(({ origin }) => origin === this.place?.origin).map(fieldOf);
    for (let first = 0; first < fields.length; first += perCommand)
      await this.run(`redis.call('hdel', KEYS[1], unpack(ARGV))`, ...fields.slice(first, first + perCommand));
    for (const mark of checked) this.known.delete(fieldOf(mark));
  }

  private async load() {
    const marks: Mark[] = [];
    const { client, key } = this.hash();
    let cursor = '0';
    do {
      const [next, found] = await client.hscan(key, cursor, 'MATCH', '* *', 'COUNT', perCommand);
      // A later version's marks are left to that version.
      marks.push(
        ...found.filter((_, index) => index % 2).flatMap((text) => Mark.safeParse(JSON.parse(text)).data ?? []),
      );
      cursor = next;
    } while (cursor !== '0');
    // Last, so that it is missing if the hash was emptied in the meantime.
    return { marks, token: await client.hget(key, 'token') };
  }

  private async run(script: string, ...args: string[]): Promise<unknown> {
    const { client, key } = this.hash();
    return client.eval(script, 1, key, ...args);
  }

  private hash() {
    if (!this.redis || !this.place) throw new Error('No marks are kept before a server has been reached.');
    return { client: this.redis.client, key: this.place.key };
  }
}

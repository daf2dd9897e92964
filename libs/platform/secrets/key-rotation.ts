/**
 * Keeps a process's vault up with the database, and adds root keys. A process starts no work on a ring that it read more
 * than `lag` ago, so a key that has been stored for that long is known to all, and can then be put to use.
 */
import { setTimeout } from 'node:timers/promises';
import { Refusal } from '#contract';
import type { Logger } from '#telemetry';
import type { Database } from '../database/database.js';
import { asRefusal } from '../database/errors.js';
import type { LaterKey } from '../database/tables.js';
import { addKey, openRing, readRing, requireSecret, startKey, unwrap, type Ring } from './key-ring.js';
import { Vault } from './vault.js';

const readEvery = 1000;
const sharedLag = 3000;

/** A timer may fire a little early. */
const margin = 50;

const faults = {
  replaced: "The database's root key has been replaced, as by a restore or a move. Restart this process.",
  unreadable:
    "The root key has been rotated, and this process's GATEHOUSE_SECRET_KEY does not open the new one. Restart it with the current secret.",
};

export class KeyRotation {
  readonly vault: Vault;
  /** Milliseconds by which a process may be behind the database. */
  lag = 0;

  /** By `performance.now`: when the read of the vault's ring began. */
  private readAt = performance.now();
  private reading?: { readonly since: number; readonly done: Promise<void> };
  private lastSeen?: string;
  private fault?: string;
  private timer?: NodeJS.Timeout;

  private constructor(
    private readonly database: Database,
    private readonly logger: Logger,
    private readonly secret: string | undefined,
    private ring: Ring,
  ) {
    this.vault = new Vault(ring);
  }

  static async open(database: Database, logger: Logger, secret?: string, previous?: string): Promise<KeyRotation> {
    const since = performance.now();
    const rotation = new KeyRotation(database, logger, secret, await openRing(database, secret, previous));
    rotation.readAt = since;
    return rotation;
  }

  /** For a database that other processes share. */
  follow(): void {
    this.lag = sharedLag;
    // A failure shows when work needs the ring.
    this.timer = setInterval(() => this.reading ?? void this.read().catch(() => {}), readEvery).unref();
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** While it is, `catchUp` has nothing to do. */
  get isCurrent(): boolean {
    return this.fault === undefined && (this.lag === 0 || performance.now() - this.readAt < this.lag);
  }

  /** To be awaited before a request or a job. It queries only if the reads in the background have fallen behind. */
  async catchUp(): Promise<void> {
    if (this.isCurrent) return;
    // A read that began long ago may be on a connection that hangs.
    const { reading } = this;
    await (reading && performance.now() - reading.since < readEvery ? reading.done : this.read());
    if (this.fault) throw new Refusal('unavailable', this.fault, { retry_after: 1 });
  }

  /** Refuses as `rotate` would, and changes nothing. */
  async checkSecret(): Promise<void> {
    const stored = await readRing(this.database);
    if (stored) requireSecret(stored, this.secret);
  }

  /** Adds a key, and returns its number once every process writes with it. */
  async rotate(): Promise<number> {
    const id = await addKey(this.database, this.secret).catch(asRefusal);
    await this.reachAll();
    await startKey(this.database, id).catch(asRefusal);
    await this.reachAll();
    return this.ring.later.findIndex((key) => key.id === id) + 2;
  }

  private async reachAll(): Promise<void> {
    if (this.lag > 0) await setTimeout(this.lag + margin);
    await this.read();
  }

  private read(): Promise<void> {
    const since = performance.now();
    const done = readRing(this.database)
      .then((stored) => {
        if (since < this.readAt) return;
        const seen = JSON.stringify(stored ?? null);
        if (seen !== this.lastSeen) this.adopt(stored);
        [this.lastSeen, this.readAt] = [seen, since];
      })
      .finally(() => {
        if (this.reading?.done === done) this.reading = undefined;
      });
    this.reading = { since, done };
    return done;
  }

  private adopt(stored: Ring | undefined): void {
    const before = this.vault.current.number;
    const ring = this.inPlain(stored);
    this.fault = typeof ring === 'string' ? ring : undefined;
    if (typeof ring === 'string') return this.logger.error(ring);
    this.ring = ring;
    this.vault.load(ring);
    const { number } = this.vault.current;
    if (number > before) this.logger.info({ root_key: number }, 'a new root key is now in use');
    if (number < before)
      this.logger.error({ root_key: number }, 'the database has lost a root key, as in a failover; rotate it again');
  }

  /** Or else what is wrong. The keys that this process has opened stay good when the operator's secret changes. */
  private inPlain(stored: Ring | undefined): Ring | string {
    const { value } = this.ring;
    if (!stored || (unwrap(stored, stored.value, this.secret) ?? value) !== value) return faults.replaced;
    const later: LaterKey[] = [];
    for (const key of stored.later) {
      const root = this.ring.later.find(({ id }) => id === key.id)?.value ?? unwrap(stored, key.value, this.secret);
      if (root === undefined && key.started_at !== null) return faults.unreadable;
      if (root === undefined) break;
      later.push({ ...key, value: root });
    }
    return { value, wrapped: false, later };
  }
}

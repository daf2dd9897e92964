/** Holds back the work of a process until the server that it has reached has been checked. */
import { setTimeout } from 'node:timers/promises';
import { unavailable } from './errors.js';
import { connectTimeout, type Connection, type Primary } from './primary.js';

export class FailoverGate {
  private check: (() => Promise<void>) | undefined;
  private checkedInstance: string | undefined;
  private running: Promise<void> | undefined;

  constructor(private readonly primary: Primary) {}

  /** From now on `check` has to succeed once for each server. Its own queries must not come through this gate. */
  require(check: () => Promise<void>): void {
    this.check = check;
  }

  /** For when something other than a new connection shows that the server has changed. */
  close(): void {
    this.checkedInstance = undefined;
    this.primary.retireConnections();
  }

  /** Nothing waits with a connection in hand, since the check needs some. */
  async borrow(): Promise<Connection> {
    for (;;) {
      if (this.running) await Promise.race([this.running, refuseLater()]);
      const connection = await this.primary.borrow();
      const { instance } = connection;
      if (!this.check || instance === this.checkedInstance) return connection;
      connection.release();
      this.running ??= this.check()
        .then(() => void (this.checkedInstance = instance))
        .finally(() => (this.running = undefined));
    }
  }
}

async function refuseLater(): Promise<never> {
  await setTimeout(connectTimeout, undefined, { ref: false });
  throw unavailable('The database has changed, and is being checked for lost events.');
}

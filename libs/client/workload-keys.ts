/** A workload's short-lived key: got when it is first needed, and renewed before it ends. */
import type { ShortLivedKey } from '#contract';

export interface HeldKey {
  readonly key: string;
  /** Both in milliseconds, by this machine's clock. */
  readonly renewAt: number;
  readonly expiresAt: number;
}

export interface WorkloadOptions {
  /** The tenant's id. */
  readonly tenant: string;
  /** Gives the platform's JWT. In Node it is read from the environment by default. */
  readonly token?: (signal: AbortSignal) => string | Promise<string>;
  /** Keeps the key between runs of a short program. Neither function may throw. */
  readonly store?: { read(): HeldKey | undefined; write(held: HeldKey): void };
}

/** The audience that the hook and the clients ask GitHub for, unless they are told another. */
export const defaultAudience = (tenantId: string): string => `gatehouse:${tenantId}`;

/** The part of a key's life after which it is renewed. */
const renewAfter = 2 / 3;
const exchangeTimeout = 10_000;
/** While the old key works, a renewal gets less time, and after a failure waits this long. */
const renewal = { timeout: 3000, pause: 15_000 };

export class WorkloadKeys {
  private held: HeldKey | undefined;
  private exchanging: Promise<HeldKey> | undefined;

  constructor(
    private readonly exchange: (timeout: number) => Promise<ShortLivedKey>,
    private readonly store: WorkloadOptions['store'],
  ) {}

  /** A key other than `refused`. Callers share one exchange. */
  async key(refused?: string): Promise<string> {
    const known = (this.held ??= this.store?.read());
    const working = known && known.key !== refused && Date.now() < known.expiresAt ? known : undefined;
    if (working && Date.now() < working.renewAt) return working.key;
    this.exchanging ??= this.renew(working).finally(() => (this.exchanging = undefined));
    return (await this.exchanging).key;
  }

  private async renew(working: HeldKey | undefined): Promise<HeldKey> {
    const asked = Date.now();
    try {
      const { key, expires_in } = await this.exchange(working ? renewal.timeout : exchangeTimeout);
      this.held = { key, renewAt: asked + expires_in * 1000 * renewAfter, expiresAt: asked + expires_in * 1000 };
    } catch (error) {
      if (!working) throw error;
      this.held = { ...working, renewAt: Date.now() + renewal.pause };
    }
    this.store?.write(this.held);
    return this.held;
  }
}

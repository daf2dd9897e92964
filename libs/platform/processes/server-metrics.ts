/** In the supervisor: answers a child's scrape with the metrics of the whole server. */
import type { MetricData } from '@opentelemetry/sdk-metrics';
import { accumulates, mergeMetrics } from './merged-metrics.js';
import type { FromSupervisor } from './messages.js';

interface Child {
  send(message: FromSupervisor): void;
}

interface Round {
  readonly scrapers: Set<Child>;
  readonly awaited: Set<Child>;
  readonly deadline: NodeJS.Timeout;
}

/** Milliseconds after which a silent child's last counts stand in for it. Prometheus waits 10 seconds. */
const collectTimeout = 3000;

export class ServerMetrics {
  private readonly latest = new Map<Child, readonly MetricData[]>();
  private ofEnded: MetricData[] = [];
  /** Scrapes that overlap share one. */
  private round?: Round;

  scrape(scraper: Child, children: readonly Child[]): void {
    if (this.round) return void this.round.scrapers.add(scraper);
    const deadline = setTimeout(() => this.answer(), collectTimeout).unref();
    this.round = { scrapers: new Set([scraper]), awaited: new Set(children), deadline };
    for (const child of children) child.send({ type: 'collect' });
  }

  record(child: Child, metrics: readonly MetricData[]): void {
    this.latest.set(child, metrics);
    this.stopAwaiting(child);
  }

  retire(child: Child): void {
    this.ofEnded = mergeMetrics([...this.ofEnded, ...(this.latest.get(child) ?? []).filter(accumulates)]);
    this.latest.delete(child);
    this.stopAwaiting(child);
  }

  private stopAwaiting(child: Child): void {
    if (this.round?.awaited.delete(child) && this.round.awaited.size === 0) this.answer();
  }

  private answer(): void {
    if (!this.round) return;
    const { scrapers, awaited, deadline } = this.round;
    this.round = undefined;
    clearTimeout(deadline);
    const ofLiving = [...this.latest].flatMap(([child, own]) => (awaited.has(child) ? own.filter(accumulates) : own));
    const metrics = mergeMetrics([...ofLiving, ...this.ofEnded]);
    for (const scraper of scrapers) scraper.send({ type: 'all-metrics', metrics });
  }
}

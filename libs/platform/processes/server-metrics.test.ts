import { MeterProvider, MetricReader, type MetricData } from '@opentelemetry/sdk-metrics';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { FromSupervisor } from './messages.js';
import { ServerMetrics } from './server-metrics.js';

class Reader extends MetricReader {
  protected async onShutdown() {}
  protected async onForceFlush() {}
}

/** Of a process that has answered `requests`, holds 2 long polls, and reads `pending` from the database. */
async function metricsOf(requests: number, pending: number): Promise<MetricData[]> {
  const reader = new Reader();
  const meter = new MeterProvider({ readers: [reader] }).getMeter('test');
  meter.createCounter('requests').add(requests, requests % 2 ? { a: 1, b: 2 } : { b: 2, a: 1 });
  meter.createHistogram('sizes', { advice: { explicitBucketBoundaries: [5] } }).record(requests);
  meter.createUpDownCounter('polls').add(2);
  meter.createGauge('pending').record(pending);
  return JSON.parse(JSON.stringify((await reader.collect()).resourceMetrics.scopeMetrics[0]!.metrics));
}

function child() {
  const answers: object[] = [];
  const send = (message: FromSupervisor) => {
    if (message.type !== 'all-metrics') return;
    const values = message.metrics.map(({ descriptor, dataPoints }) => [
      descriptor.name,
      dataPoints.map(({ value }) => value),
    ]);
    answers.push(Object.fromEntries(values));
  };
  return { answers, send };
}

test('counts are summed and outlast a silent or ended process, whose other figures are left out', async () => {
  const [first, second, later] = await Promise.all([metricsOf(3, 7), metricsOf(10, 7), metricsOf(3, 1)]);
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [metrics, one, other] = [new ServerMetrics(), child(), child()];
  const counts = { requests: [13], sizes: [{ count: 2, sum: 13, buckets: { boundaries: [5], counts: [1, 1] } }] };

  metrics.scrape(one, [one, other]);
  metrics.scrape(other, [one, other]);
  metrics.record(one, first);
  metrics.record(other, second);
  expect(other.answers).toEqual([{ ...counts, polls: [4], pending: [7] }]);

  metrics.scrape(one, [one, other]);
  metrics.record(one, later);
  vi.runAllTimers();

  metrics.scrape(one, [one, other]);
  metrics.record(one, later);
  metrics.retire(other);
  const alone = { ...counts, polls: [2], pending: [1] };
  expect(one.answers).toEqual([other.answers[0], alone, alone]);
});

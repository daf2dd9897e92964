/** The metrics of several processes as those of one. */
import type { DataPoint, Histogram, MetricData } from '@opentelemetry/sdk-metrics';

type Value = number | Histogram;
type Point = DataPoint<Value>;

/** Only a sum says whether it is monotonic. Asking the SDK for the type's number would load it into the supervisor. */
const isSum = (metric: MetricData) => 'isMonotonic' in metric;

/** Counters and histograms, which must keep what a process counted before it ended. */
export const accumulates = (metric: MetricData): boolean =>
  isSum(metric) ? metric.isMonotonic : metric.dataPoints.some(({ value }) => typeof value === 'object');

/** A gauge is a reading of the database, which every process makes in full. What a process holds itself is an up-down counter. */
function combine(metric: MetricData, one: Value, other: Value): Value {
  if (typeof one === 'number' || typeof other === 'number')
    return isSum(metric) ? Number(one) + Number(other) : Math.max(Number(one), Number(other));
  const { boundaries, counts } = one.buckets;
  return {
    count: one.count + other.count,
    sum: (one.sum ?? 0) + (other.sum ?? 0),
    buckets: { boundaries, counts: counts.map((count, at) => count + (other.buckets.counts[at] ?? 0)) },
  };
}

export function mergeMetrics(metrics: readonly MetricData[]): MetricData[] {
  const merged = new Map<string, { metric: MetricData; points: Map<string, Point> }>();
  for (const metric of metrics) {
    const family = merged.get(metric.descriptor.name) ?? { metric, points: new Map<string, Point>() };
    merged.set(metric.descriptor.name, family);
    for (const point of metric.dataPoints as Point[]) {
      const series = JSON.stringify(point.attributes, Object.keys(point.attributes).sort());
      const earlier = family.points.get(series);
      family.points.set(series, earlier ? { ...earlier, value: combine(metric, earlier.value, point.value) } : point);
    }
  }
  return [...merged.values()].map(
    ({ metric, points }) => ({ ...metric, dataPoints: [...points.values()] }) as MetricData,
  );
}

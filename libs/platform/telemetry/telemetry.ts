/** One process's logger, meter and tracer. */
import { context, SpanStatusCode, type Meter, type Span, type SpanOptions, type Tracer } from '@opentelemetry/api';
import { PrometheusExporter, PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
  serviceInstanceIdDetector,
} from '@opentelemetry/resources';
import {
  MeterProvider,
  PeriodicExportingMetricReader,
  type MetricData,
  type MetricReader,
} from '@opentelemetry/sdk-metrics';
import { createLogger, type Logger, type Mask } from './logger.js';
import { exported, exporterOptions, speaksJson, type AgentFactory } from './otlp.js';
import { contextOf } from './traceparent.js';

function withUnitInName<Metric extends MetricData>(metric: Metric): Metric {
  const { descriptor } = metric;
  return descriptor.unit === 's'
    ? { ...metric, descriptor: { ...descriptor, name: `${descriptor.name}.seconds` } }
    : metric;
}

export class Telemetry {
  private constructor(
    readonly logger: Logger,
    readonly meter: Meter,
    /** Absent when traces go nowhere, which spares every request the cost of a context. */
    readonly tracer: Tracer | undefined,
    private readonly prometheus: PrometheusExporter,
    private readonly providers: readonly { shutdown(): Promise<void> }[],
  ) {}

  static async start(service: string, logLevel: string, mask: Mask, agentFor?: AgentFactory): Promise<Telemetry> {
    const logger = createLogger(logLevel, mask);
    const resource = defaultResource()
      .merge(resourceFromAttributes({ 'service.name': service }))
      .merge(detectResources({ detectors: [serviceInstanceIdDetector, envDetector] }));
    const prometheus = new PrometheusExporter({ preventServerStart: true });
    const readers: MetricReader[] = [prometheus];
    if (exported('METRICS')) {
      const { OTLPMetricExporter } = speaksJson('METRICS')
        ? await import('@opentelemetry/exporter-metrics-otlp-http')
        : await import('@opentelemetry/exporter-metrics-otlp-proto');
      const exportIntervalMillis = Number(process.env.OTEL_METRIC_EXPORT_INTERVAL) || 60_000;
      const exporter = new OTLPMetricExporter(exporterOptions('METRICS', agentFor, logger));
      readers.push(new PeriodicExportingMetricReader({ exporter, exportIntervalMillis }));
    }
    const meters = new MeterProvider({ resource, readers });
    if (!exported('TRACES'))
      return new Telemetry(logger, meters.getMeter('gatehouse'), undefined, prometheus, [meters]);

    const { BatchSpanProcessor, NodeTracerProvider } = await import('@opentelemetry/sdk-trace-node');
    const { OTLPTraceExporter } = speaksJson('TRACES')
      ? await import('@opentelemetry/exporter-trace-otlp-http')
      : await import('@opentelemetry/exporter-trace-otlp-proto');
    const traces = new NodeTracerProvider({
      resource,
      spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(exporterOptions('TRACES', agentFor, logger)))],
    });
    traces.register();
    return new Telemetry(logger, meters.getMeter('gatehouse'), traces.getTracer('gatehouse'), prometheus, [
      meters,
      traces,
    ]);
  }

  /** Runs `work` in a span, under `traceparent` if one is given and the active span if not. */
  span<T>(
    name: string,
    options: SpanOptions & { traceparent?: string },
    work: (span?: Span) => Promise<T>,
  ): Promise<T> {
    if (!this.tracer) return work();
    const parent = options.traceparent ? contextOf(options.traceparent) : context.active();
    return this.tracer.startActiveSpan(name, options, parent, async (span) => {
      try {
        return await work(span);
      } catch (error) {
        span.setStatus({ code: SpanStatusCode.ERROR });
        throw error;
      } finally {
        span.end();
      }
    });
  }

  /** The metrics in Prometheus' text format, named as a collector would name them. */
  async scrape(): Promise<string> {
    const { resource, scopeMetrics } = (await this.prometheus.collect()).resourceMetrics;
    return new PrometheusSerializer().serialize({
      resource,
      scopeMetrics: scopeMetrics.map(({ scope, metrics }) => ({ scope, metrics: metrics.map(withUnitInName) })),
    });
  }

  async shutdown(): Promise<void> {
    await Promise.allSettled(this.providers.map((provider) => provider.shutdown()));
  }
}

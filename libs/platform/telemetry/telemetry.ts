/** One process's logger, meter and tracer. */
import { context, SpanStatusCode, type Meter, type Span, type SpanOptions, type Tracer } from '@opentelemetry/api';
import { PrometheusExporter, PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
  serviceInstanceIdDetector,
  type Resource,
} from '@opentelemetry/resources';
import {
  MeterProvider,
  PeriodicExportingMetricReader,
  type MetricData,
  type MetricReader,
} from '@opentelemetry/sdk-metrics';
import { supervisor } from '../processes/supervisor-link.js';
import { createLogger, type Logger, type Mask } from './logger.js';
import { exported, exporterOptions, speaksJson, type AgentFactory } from './otlp.js';
import { contextOf } from './traceparent.js';

function withUnitInName<Metric extends MetricData>(metric: Metric): Metric {
  const { descriptor } = metric;
  return descriptor.unit === 's'
    ? { ...metric, descriptor: { ...descriptor, name: `${descriptor.name}.seconds` } }
    : metric;
}

/** Each child of `serve --processes` exports over OTLP by itself, so their series must differ. */
function ofThisProcess(server: Resource): Resource {
  if (!supervisor) return server;
  const id = `${String(server.attributes['service.instance.id'])}-${supervisor.child.number}`;
  return server.merge(resourceFromAttributes({ 'service.instance.id': id }));
}

const scope = { name: 'gatehouse' };

/** A gauge that waits longer for the database keeps its last value. The supervisor waits 3 seconds, and Prometheus 10. */
const gaugeTimeout = { timeoutMillis: 2000 };

export class Telemetry {
  private constructor(
    readonly logger: Logger,
    readonly meter: Meter,
    /** Absent when traces go nowhere, which spares every request the cost of a context. */
    readonly tracer: Tracer | undefined,
    private readonly prometheus: PrometheusExporter,
    private readonly server: Resource,
    private readonly providers: readonly { shutdown(): Promise<void> }[],
  ) {
    supervisor?.on('collect', () => {
      // It fails once the process has shut its meters down, and the supervisor stops waiting when the process ends.
      this.collect().then(
        (metrics) => supervisor?.send({ type: 'own-metrics', metrics }),
        () => {},
      );
    });
  }

  static async start(service: string, logLevel: string, mask: Mask, agentFor?: AgentFactory): Promise<Telemetry> {
    const logger = createLogger(logLevel, mask);
    const server = defaultResource()
      .merge(resourceFromAttributes({ 'service.name': service }))
      .merge(detectResources({ detectors: [serviceInstanceIdDetector, envDetector] }));
    const resource = ofThisProcess(server);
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
      return new Telemetry(logger, meters.getMeter(scope.name), undefined, prometheus, server, [meters]);

    const { BatchSpanProcessor, NodeTracerProvider } = await import('@opentelemetry/sdk-trace-node');
    const { OTLPTraceExporter } = speaksJson('TRACES')
      ? await import('@opentelemetry/exporter-trace-otlp-http')
      : await import('@opentelemetry/exporter-trace-otlp-proto');
    const traces = new NodeTracerProvider({
      resource,
      spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(exporterOptions('TRACES', agentFor, logger)))],
    });
    traces.register();
    return new Telemetry(logger, meters.getMeter(scope.name), traces.getTracer('gatehouse'), prometheus, server, [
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

  /** The whole server's metrics in Prometheus' text format, named as a collector would name them. */
  async scrape(): Promise<string> {
    supervisor?.send({ type: 'scrape' });
    const metrics = supervisor ? (await supervisor.next('all-metrics')).metrics : await this.collect();
    return new PrometheusSerializer().serialize({
      resource: this.server,
      scopeMetrics: [{ scope, metrics: metrics.map(withUnitInName) }],
    });
  }

  async shutdown(): Promise<void> {
    await Promise.allSettled(this.providers.map((provider) => provider.shutdown()));
  }

  private async collect(): Promise<MetricData[]> {
    return (await this.prometheus.collect(gaugeTimeout)).resourceMetrics.scopeMetrics.flatMap(({ metrics }) => metrics);
  }
}

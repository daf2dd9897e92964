/** A span, a measurement and a log line for each request. Each names the route, never the URL, which a caller controls. */
import { context, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import type { FastifyInstance } from 'fastify';
import { contextOf, type Telemetry } from '#telemetry';

/** Far too many to log, and a decision or an outcome has its event. */
const busyRoutes = new Set(['/v1/decisions', '/v1/evaluations', '/v1/outcomes', '/v1/redactions']);
const probes = new Set(['/healthz', '/readyz', '/metrics']);

export function observeRequests(fastify: FastifyInstance, { meter, tracer, logger }: Telemetry): void {
  const durations = meter.createHistogram('http.server.request.duration', {
    description: 'Time to answer a request.',
    unit: 's',
    advice: { explicitBucketBoundaries: [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5] },
  });

  if (tracer) {
    fastify.addHook('onRequest', ({ method, headers, routeOptions: { url: route = 'unknown' } }, reply, done) => {
      if (probes.has(route)) return done();
      const parent = contextOf(String(headers.traceparent));
      const span = tracer.startSpan(
        `${method} ${route}`,
        { kind: SpanKind.SERVER, attributes: { 'http.request.method': method, 'http.route': route } },
        parent,
      );
      reply.raw.once('close', () => {
        span.setAttribute('http.response.status_code', reply.statusCode);
        if (reply.statusCode >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
        span.end();
      });
      context.with(trace.setSpan(parent, span), done);
    });
  }

  fastify.addHook(
    'onResponse',
    ({ method, principal, routeOptions: { url: route = 'unknown' } }, { statusCode: status, elapsedTime }, done) => {
      durations.record(elapsedTime / 1000, {
        'http.request.method': method,
        'http.route': route,
        'http.response.status_code': status,
      });
      const level = method === 'GET' || busyRoutes.has(route) ? 'debug' : 'info';
      if (logger.isLevelEnabled(level)) {
        logger[level](
          {
            method,
            route,
            status,
            ms: Math.round(elapsedTime),
            tenant: principal?.tenantId,
            key_id: principal?.key.id,
          },
          'request',
        );
      }
      done();
    },
  );
}

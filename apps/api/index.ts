/** The HTTP API: NestJS on Fastify. It holds no rules and no SQL. */
import type { AddressInfo } from 'node:net';
import { Module, type INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { LongPolls } from '#approvals';
import type { Service } from '#service';
import { NestLogger } from '#telemetry';
import { RefusedKeys } from '#tenancy';
import { defaultBodyLimit, readBodiesAsJson, schemaPipe } from './http/bodies.js';
import { serveConsole } from './http/console.js';
import { RequestBatcher } from './http/request-batcher.js';
import { AccessControl } from './http/access-control.js';
import { observeRequests } from './http/observation.js';
import { publishOpenApi } from './http/openapi.js';
import { ProblemFilter, sendProblem } from './http/problems.js';
import { controllers } from './routes/index.js';

export { createFirstTenant, type FirstKeys } from './first-start.js';

/** How long requests in flight get to finish at shutdown. */
const drainFor = 20_000;
const requestsPerBatch = 32;

@Module({ controllers, providers: [AccessControl] })
class ApiModule {}

export interface Api {
  readonly app: INestApplicationContext;
  readonly url: string;
  /** From now on, each response tells its client to close the connection. */
  endKeepAlive(): void;
  stop(): Promise<void>;
}

/** `beforeListening` is awaited when nothing is left to do but open the port. */
export async function startApi(
  { module, settings, telemetry }: Service,
  beforeListening?: () => Promise<void>,
): Promise<Api> {
  const adapter = new FastifyAdapter({
    bodyLimit: defaultBodyLimit,
    requestTimeout: 120_000,
    trustProxy: settings.trustedProxies,
    return503OnClosing: false,
    routerOptions: { maxParamLength: 1024 },
    frameworkErrors: (error: Error, _request: unknown, reply: FastifyReply) => sendProblem(reply, 400, error.message),
  });
  const options = { logger: new NestLogger(telemetry.logger), bodyParser: false, abortOnError: false };
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: ApiModule, imports: [module] },
    adapter,
    options,
  );
  const fastify = adapter.getInstance<FastifyInstance>();
  const access = app.get(AccessControl);
  const requestBatcher = new RequestBatcher(requestsPerBatch);

  fastify.decorateRequest('principal', null);
  // First, because a batch starts in the context of one of its requests, which must not be that request's span.
  fastify.addHook('onRequest', (_request, _reply, done) => requestBatcher.add(done));
  observeRequests(fastify, telemetry);
  fastify.addHook('onRequest', (request) => access.check(request));
  readBodiesAsJson(fastify);
  publishOpenApi(app, fastify);
  await serveConsole(fastify);
  app.useGlobalPipes(schemaPipe).useGlobalFilters(new ProblemFilter(telemetry.logger, app.get(RefusedKeys)));
  await app.init();
  await fastify.ready();
  await beforeListening?.();
  await app.listen(settings.port, settings.host);

  const { port } = fastify.server.address() as AddressInfo;
  const host = ['0.0.0.0', '::'].includes(settings.host) ? '127.0.0.1' : settings.host;
  return {
    app,
    url: `http://${host.includes(':') ? `[${host}]` : host}:${port}`,
    endKeepAlive: () =>
      fastify.server.prependListener('request', (_, response) => response.setHeader('connection', 'close')),
    stop: () => drain(app, fastify),
  };
}

async function drain(app: NestFastifyApplication, { server }: FastifyInstance): Promise<void> {
  app.get(LongPolls).close();
  // A connection that is busy now would otherwise be kept alive after its answer.
  const sweep = setInterval(() => server.closeIdleConnections(), 100);
  const deadline = setTimeout(() => server.closeAllConnections(), drainFor);
  await app.close();
  clearInterval(sweep);
  clearTimeout(deadline);
}

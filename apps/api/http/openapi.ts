/** The OpenAPI document at `/openapi.json`, and a page to read it at `/docs`. */
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import type { FastifyInstance } from 'fastify';

export function publishOpenApi(app: NestFastifyApplication, fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    if (/^\/(docs(\/|$)|openapi\.json$)/.test(route.url)) route.config = { ...route.config, access: 'public' };
  });
  const description = new DocumentBuilder()
    .setTitle('Gatehouse')
    .setDescription('An agent asks before it acts. The answer is allow, deny, or that a person will decide.')
    .setVersion('1')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: 'key' })
    .build();
  SwaggerModule.setup('docs', app, () => SwaggerModule.createDocument(app, description), {
    customSiteTitle: 'Gatehouse API',
    raw: ['json'],
    jsonDocumentUrl: 'openapi.json',
    swaggerOptions: { validatorUrl: null },
  });
}

/** Serves the console at `/`: its files, and its page at every address that the console's own router reads. */
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { Refusal } from '#contract';

const built = fileURLToPath(new URL('../../../console', import.meta.url));

/** Named one by one, so that a mistyped API path gets a problem document and never a page. The chart's Ingress lists them too. */
export const sections = [
  'inbox',
  'overview',
  'decisions',
  'sessions',
  'discrepancies',
  'playground',
  'policy',
  'monitoring',
  'suggestions',
  'exports',
  'agents',
  'access',
  'device',
];

/** Where index.html takes the nonce that lets the policy editor add its style sheet. */
const noncePlaceholder = 'STYLE_NONCE';

const contentSecurityPolicy = (nonce: string) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; ');

const securityHeaders = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'permissions-policy': 'camera=(), geolocation=(), microphone=(), payment=(), usb=()',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

async function readPage(): Promise<string> {
  return readFile(join(built, 'index.html'), 'utf8').catch(() => {
    throw new Refusal('unavailable', 'The console is not built. Run "npm run build".');
  });
}

export async function serveConsole(fastify: FastifyInstance): Promise<void> {
  await fastify.register(async (scope) => {
    scope.addHook('onRoute', (route) => {
      route.config = { ...route.config, access: 'public' };
    });
    scope.addHook('onRequest', async (_request, reply) => void reply.headers(securityHeaders));

    // A file's name holds the hash of its content, so it never goes stale.
    await scope.register(fastifyStatic, {
      root: join(built, 'assets'),
      prefix: '/assets/',
      decorateReply: false,
      index: false,
      preCompressed: true,
      immutable: true,
      maxAge: '1y',
    });

    for (const url of ['/', ...sections.flatMap((section) => [`/${section}`, `/${section}/*`])]) {
      scope.get(url, async (_request, reply) => {
        const nonce = randomBytes(16).toString('base64');
        const page = (await readPage()).replace(noncePlaceholder, nonce);
        reply.headers({ 'content-security-policy': contentSecurityPolicy(nonce), 'cache-control': 'no-store' });
        return reply.type('text/html; charset=utf-8').send(page);
      });
    }
  });
}

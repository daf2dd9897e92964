/** Serves the console at `/`. */
import type { FastifyInstance } from 'fastify';

export async function serveConsole(_fastify: FastifyInstance): Promise<void> {}

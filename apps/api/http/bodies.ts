/** Reads and validates what a request carries. */
import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { parseRequestJson, validated } from '#contract';
import { decodeText } from '#policy';

export const defaultBodyLimit = 2 * 1024 * 1024;

const openingBrace = 0x7b;

/** Whatever its content type says, a body is read as JSON: `curl -d` alone should work. */
export function readBodiesAsJson(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<Buffer>('*', { parseAs: 'buffer' }, (request, bytes, done) => {
    if (request.routeOptions.config.rawBody) return done(null, bytes);
    if (bytes.length === 0 || request.is404) return done(null, undefined);
    let body;
    try {
      body = parseRequestJson(bytes[0] === openingBrace && bytes[1] !== 0 ? bytes.toString() : decodeText(bytes));
    } catch (error) {
      return done(error as Error);
    }
    done(null, body);
  });
  fastify.addHook('onRoute', (route) => {
    route.bodyLimit = route.config?.bodyLimit ?? route.bodyLimit;
  });
}

/** Nest's own pipe drops keys such as `constructor` first, which would hide part of a tool's arguments from the guards. */
export const schemaPipe: PipeTransform = {
  transform(value: unknown, { schema, type }: ArgumentMetadata) {
    if (!(schema instanceof z.ZodType)) return value;
    // A query parameter that is left empty counts as left out.
    const given =
      type === 'query' ? Object.fromEntries(Object.entries(value as object).filter(([, each]) => each !== '')) : value;
    return validated(schema, given === undefined ? {} : given);
  },
};

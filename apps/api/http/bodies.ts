/** Reads and validates what a request carries. */
import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { maxBodyBytes, maxJsonValues, parseRequestJson, validated } from '#contract';
import { decodeText } from '#files/text';
import { normaliseText } from '#policy';
import { queueLargeBodies } from './large-bodies.js';

export const defaultBodyLimit = maxBodyBytes.action;

const openingBrace = 0x7b;

/** Nearly every body is a JSON object in UTF-8, which needs no further look. */
export const textOf = (bytes: Buffer): string =>
  bytes[0] === openingBrace && bytes[1] !== 0 ? bytes.toString() : normaliseText(decodeText(bytes));

/** Whatever its content type says, a body is read as JSON: `curl -d` alone should work. */
export function readBodiesAsJson(fastify: FastifyInstance): void {
  queueLargeBodies(fastify);
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<Buffer>('*', { parseAs: 'buffer' }, (request, bytes, done) => {
    if (bytes.length === 0 || request.is404) return done(null, undefined);
    const { rawBody, maxValues = maxJsonValues.usual } = request.routeOptions.config;
    if (rawBody) return done(null, bytes);
    let body;
    try {
      body = parseRequestJson(textOf(bytes), maxValues);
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
    if (!(schema instanceof z.ZodType) || value instanceof Buffer) return value;
    // A query parameter that is left empty counts as left out.
    const given =
      type === 'query' ? Object.fromEntries(Object.entries(value as object).filter(([, each]) => each !== '')) : value;
    return validated(schema, given === undefined ? {} : given);
  },
};

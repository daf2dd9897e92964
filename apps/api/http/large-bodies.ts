/**
 * Reads only a few of a tenant's large bodies at a time. The others wait unread, in the sender's buffers, so that a
 * flood of them costs the replica neither memory nor a long turn of the event loop.
 */
import { Transform, type Readable } from 'node:stream';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { TenantLimit } from '#platform';

/** In bytes. */
const large = 16 << 10;
const huge = 256 << 10;
const maxWait = 30_000;

type Proceed = (error?: Error) => void;

export function queueLargeBodies(fastify: FastifyInstance): void {
  const limits = { large: new TenantLimit(32, maxWait), huge: new TenantLimit(3, maxWait) };

  fastify.addHook('preParsing', (request, reply, payload, done) => {
    const { principal, headers } = request;
    const length = Number(headers['content-length']);
    if (!principal || !(length > large || headers['transfer-encoding'])) return done();
    const { bodyLimit } = request.routeOptions;
    if (length > bodyLimit) return done();

    // Routes with different limits queue apart, so that a decision does not wait for a policy.
    const key = `${principal.tenantId} ${bodyLimit}`;
    const answered = closed(reply);
    const limit = length <= huge ? limits.large : limits.huge;
    const takeTurn = (proceed: Proceed) => void limit.run(key, () => (proceed(), answered)).catch(proceed);
    if (length) takeTurn(done);
    else done(null, pausedOnceLarge(payload, takeTurn));
  });
}

/** Once the answer is sent, or the client has gone. The reply to a pipelined request is not told of the latter. */
function closed({ raw, request }: FastifyReply): Promise<void> {
  const { socket } = request.raw;
  return new Promise((resolve) => {
    if (raw.closed || socket.destroyed) return resolve();
    socket.once('close', resolve);
    raw.once('close', () => {
      socket.off('close', resolve);
      resolve();
    });
  });
}

/** A chunked body does not say how long it is, and most are short. */
function pausedOnceLarge(payload: Readable, takeTurn: (proceed: Proceed) => void): Readable {
  let received = 0;
  return payload.pipe(
    new Transform({
      transform(chunk: Buffer, _encoding, next) {
        const provesLarge = received <= large && (received += chunk.length) > large;
        if (provesLarge) takeTurn((error) => next(error, chunk));
        else next(null, chunk);
      },
    }),
  );
}

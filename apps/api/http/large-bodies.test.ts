import { once } from 'node:events';
import { connect } from 'node:net';
import Fastify from 'fastify';
import { expect, onTestFinished, test, vi } from 'vitest';
import { queueLargeBodies } from './large-bodies.js';

test('pipelined requests give up their turns when their connection is lost', async () => {
  const fastify = Fastify({ forceCloseConnections: true });
  onTestFinished(() => fastify.close());
  fastify.addHook('onRequest', async (request) => void Object.assign(request, { principal: { tenantId: 'acme' } }));
  queueLargeBodies(fastify);
  let begun = 0;
  fastify.post('/', () => new Promise(() => begun++));
  await fastify.listen({ host: '127.0.0.1', port: 0 });

  const body = 'x'.repeat(300_000);
  const post = `POST / HTTP/1.1\r\nhost: a\r\ncontent-type: text/plain\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
  for (const inAll of [3, 6]) {
    const socket = connect(fastify.addresses()[0].port, '127.0.0.1');
    socket.write(post.repeat(3));
    await vi.waitFor(() => expect(begun).toBe(inAll), 10_000);
    await once(socket.destroy(), 'close');
  }
});

/** A company's proxy, on loopback for one test. It resolves no name, and connects only to the test's own servers. */
import { createServer, request as forward, type IncomingMessage } from 'node:http';
import { connect, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';
import { listen } from '../ports.js';

/** `routes` gives the server that stands for each `HOST:PORT`. `login` is the `USER:PASSWORD` that it demands. */
export async function startProxy(routes: Record<string, { url: string }>, login?: string) {
  const proxy = {
    /** Such as `CONNECT a.example:443` or `GET http://a.example/`. */
    asked: [] as string[],
    /** All that it could read. */
    bytes: '',
    /** Written in answer to a CONNECT, in the place of a tunnel. */
    answer: undefined as string | undefined,
    open: new Set<Socket>(),
  };
  function admit({ method, url, headers, rawHeaders }: IncomingMessage, target: string) {
    proxy.asked.push(`${method} ${url}`);
    proxy.bytes += rawHeaders.join(' ');
    if (login && headers['proxy-authorization'] !== `Basic ${Buffer.from(login).toString('base64')}`)
      return { status: 407 };
    return routes[target] ? { status: 200, port: Number(new URL(routes[target].url).port) } : { status: 503 };
  }
  const server = createServer((request, response) => {
    const { hostname, port: named, pathname, search } = new URL(request.url!);
    const { status, port } = admit(request, `${hostname}:${named || 80}`);
    if (!port) return void response.writeHead(status, { 'content-type': 'text/html' }).end('<h1>Proxy</h1>');
    const options = { host: '127.0.0.1', port, method: request.method, path: pathname + search, agent: false };
    const onward = forward({ ...options, headers: request.headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    pipeline(request, onward, () => {});
  });
  server.on('connect', (request, socket: Socket) => {
    const { status, port } = admit(request, request.url!);
    socket.on('data', (chunk) => (proxy.bytes += chunk.toString('latin1'))).on('end', () => socket.end());
    if (proxy.answer !== undefined) return void socket.write(proxy.answer);
    socket.write(`HTTP/1.1 ${status} Whatever\r\n\r\n`);
    if (port) pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});
  });
  server.on('connection', (socket) => {
    proxy.open.add(socket.on('error', () => {}).on('close', () => proxy.open.delete(socket)));
  });
  onTestFinished(() => {
    server.close();
    for (const socket of proxy.open) socket.destroy();
  });
  const host = `127.0.0.1:${await listen(server)}`;
  return Object.assign(proxy, { host, url: `http://${host}` });
}

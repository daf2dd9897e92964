/** Connections that a proxy opens on a CONNECT request. Nothing that the proxy says is passed on as an answer. */
import { STATUS_CODES, type Agent, type ClientRequestArgs } from 'node:http';
import type { AgentOptions } from 'node:https';
import { isIP, isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import { explained, moduleFor } from './exchange.js';
import { hostOf, portOf } from './host-list.js';
import { ProxyError, type ProxyServer } from './proxies.js';

export const nameOf = ({ url, source }: ProxyServer): string => `the proxy ${url.origin} (${source})`;

/** Options that send a request to the proxy. Left alone, Node would check its certificate against the `Host` header. */
export function addressedTo({ url }: ProxyServer) {
  const hostname = hostOf(url);
  return { protocol: url.protocol, hostname, port: portOf(url), servername: isIP(hostname) ? '' : hostname };
}

export function unreachable(proxy: ProxyServer, { name, code = name, message }: NodeJS.ErrnoException): ProxyError {
  return name === 'AbortError'
    ? new ProxyError(`${nameOf(proxy)} did not answer in time`, 'no answer')
    : new ProxyError(`${nameOf(proxy)} failed: ${message}`, code);
}

function remedyFor({ source, headers }: ProxyServer, status: number): string {
  if (status >= 500) return 'Check that the host is up, or list it in NO_PROXY if it is reached directly';
  if (status !== 407) return 'Have the proxy allow it, or list the host in NO_PROXY if it is reached directly';
  return headers['proxy-authorization']
    ? `Check the user and the password in ${source}. Only Basic authentication is supported`
    : `Give a user and a password in ${source}, as http://USER:PASSWORD@HOST:PORT`;
}

/** The proxy's own words are left out: they would end up in front of an agent. */
export function refusal(proxy: ProxyServer, status: number, target: string): ProxyError {
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
  return new ProxyError(`${nameOf(proxy)} answered ${answer} for ${target}. ${remedyFor(proxy, status)}`, status);
}

export async function openTunnel(proxy: ProxyServer, host: string, port: number, signal: AbortSignal): Promise<Duplex> {
  const { request } = await moduleFor(proxy.url.protocol);
  const target = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const headers = { host: target, connection: 'keep-alive', ...proxy.headers };
  return new Promise((resolve, reject) =>
    request({ ...addressedTo(proxy), method: 'CONNECT', path: target, headers, signal, agent: false })
      .on('connect', ({ statusCode = 0 }, socket, body) => {
        // No server speaks before it is asked, so a body is the proxy's own page.
        if (statusCode === 200 && body.length === 0) return resolve(socket);
        socket.destroy();
        reject(refusal(proxy, statusCode, target));
      })
      .on('error', (error) => reject(unreachable(proxy, explained(error))))
      .end(),
  );
}

/** An agent whose connections come from `open`. Wherever that leads, TLS names and checks the request's own host. */
export async function tunnelAgent(
  protocol: string,
  open: (request: ClientRequestArgs) => Promise<Duplex>,
  options?: AgentOptions,
): Promise<Agent> {
  const agent = new (await moduleFor(protocol)).Agent(options);
  const startTls = agent.createConnection.bind(agent);
  async function connect(request: ClientRequestArgs) {
    const inTunnel = { ...request, socket: await open(request) };
    return protocol === 'https:' ? startTls(inTunnel) : inTunnel.socket;
  }
  // Node's types leave out that the callback takes an error alone.
  agent.createConnection = (request, done: (error: Error | null, socket?: Duplex | null) => void) =>
    void connect(request).then((socket) => done(null, socket), done);
  return agent;
}

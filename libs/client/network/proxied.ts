/** Requests of a program that has a proxy set. This is loaded only then, since the hook must start quickly. */
import type { Agent, ClientRequestArgs, IncomingMessage } from 'node:http';
import { exchange, moduleFor, type ExchangeOptions } from './exchange.js';
import { hostOf, portOf, thisMachine } from './host-list.js';
import { parseProxy, Proxies, ProxyError, type ProxyServer } from './proxies.js';
import { addressedTo, nameOf, openTunnel, refusal, tunnelAgent, unreachable } from './tunnel.js';

/** Node keeps a request's `signal` from its agent, so it is passed again under this name. */
type Tunnelled = ClientRequestArgs & { readonly tunnelSignal: AbortSignal };

/** As Node's global agent keeps its connections. */
const reuse = { keepAlive: true, timeout: 5000 };
const agents = new Map<string, Promise<Agent>>();

function agentNamed(id: string, create: () => Promise<Agent>): Promise<Agent> {
  const agent = agents.get(id) ?? create();
  agents.set(id, agent);
  return agent;
}

/** Not the global agent, which under NODE_USE_ENV_PROXY would choose a proxy again, by rules of its own. */
const directAgent = (protocol: string) =>
  agentNamed(protocol, async () => new (await moduleFor(protocol)).Agent(reuse));

function agentThrough(proxy: ProxyServer): Promise<Agent> {
  const open = (request: ClientRequestArgs) =>
    openTunnel(proxy, String(request.host), Number(request.port), (request as Tunnelled).tunnelSignal);
  return agentNamed(JSON.stringify(proxy), () => tunnelAgent('https:', open, reuse));
}

async function tunnel(proxy: ProxyServer, url: URL, options: ExchangeOptions): Promise<IncomingMessage> {
  const tunnelled = { ...options, agent: await agentThrough(proxy), tunnelSignal: options.signal };
  return exchange(url, tunnelled).catch((error: Error) => {
    if (!(error instanceof ProxyError)) error.message = `through ${nameOf(proxy)}, ${error.message}`;
    throw error;
  });
}

/** Most proxies open tunnels to port 443 alone, so plain HTTP is handed to the proxy to pass on. */
async function forward(proxy: ProxyServer, url: URL, options: ExchangeOptions): Promise<IncomingMessage> {
  const response = await exchange(url, {
    ...options,
    ...addressedTo(proxy),
    agent: await directAgent(proxy.url.protocol),
    // That is for the server's certificate, not the proxy's.
    ca: undefined,
    path: `${url.origin}${url.pathname}${url.search}`,
    headers: { ...options.headers, host: url.host, ...proxy.headers },
  }).catch((error: Error) => Promise.reject(unreachable(proxy, error)));
  const { statusCode: status = 0, headers } = response;
  // The APIs that are called refuse in JSON, so any other refusal is the proxy's.
  const isServers = status < 300 || status === 304 || (status !== 407 && headers['content-type']?.includes('json'));
  if (isServers) return response;
  response.destroy();
  throw refusal(proxy, status, url.host);
}

function proxyFor(url: URL, given: string | false | undefined): ProxyServer | undefined {
  if (given === false || thisMachine.has(hostOf(url), portOf(url))) return undefined;
  return given ? parseProxy(given, 'the "proxy" option') : new Proxies(process.env).for(url);
}

export async function exchangeBehindProxy(
  url: URL,
  options: ExchangeOptions,
  given?: string | false,
): Promise<IncomingMessage> {
  const proxy = proxyFor(url, given);
  if (!proxy) return exchange(url, { ...options, agent: await directAgent(url.protocol) });
  return (url.protocol === 'https:' ? tunnel : forward)(proxy, url, options);
}

/** Calls to addresses that the operator chose. They need no SSRF guard, so a proxy is given their names. */
import type { AgentFactory } from '#telemetry';
import { hostOf, openTunnel, portOf, Proxies, send, tunnelAgent } from '#client/network';
import { perform, type Incoming, type Outgoing } from './network.js';

/** A redirect counts as a failure to reach the address. */
export async function callOperatorUrl(request: Outgoing): Promise<Incoming> {
  const headers = { 'user-agent': 'gatehouse', ...request.headers };
  const answer = await perform({ ...request, headers }, (options) => send(request.url, options));
  if (answer.status >= 300 && answer.status < 400) throw Object.assign(new Error(), { code: 'redirected' });
  return answer;
}

/** The exporters' own time-out starts only once they have a connection. */
const tunnelTimeout = 10_000;

export const collectorAgent: AgentFactory = (url, tls, logger) => {
  const proxy = new Proxies(process.env).for(url);
  if (!proxy) return undefined;
  const open = () =>
    openTunnel(proxy, hostOf(url), portOf(url), AbortSignal.timeout(tunnelTimeout)).catch((error: Error) => {
      logger.warn(`Telemetry was not exported: ${error.message}.`);
      throw error;
    });
  const options = { keepAlive: true, ...tls() };
  return () => tunnelAgent(url.protocol, open, options);
};

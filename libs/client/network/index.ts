/** What the server shares with the client of reaching other hosts. */
export { withTimeout } from '../timeouts.js';
export { exchange, type ExchangeOptions } from './exchange.js';
export { HostList, hostOf, portOf, thisMachine } from './host-list.js';
export { Proxies, ProxyError, type ProxyServer } from './proxies.js';
export { send } from './send.js';
export { nodeTransport } from './transports.js';
export { openTunnel, tunnelAgent } from './tunnel.js';

/** What the server and the CLI share with the client of reaching other hosts. */
export { withTimeout } from '../timeouts.js';
export { exchange, type ExchangeOptions } from './exchange.js';
export { HostList, hostOf, portOf, thisMachine } from './host-list.js';
export { parseProxy, Proxies, ProxyError, withPassword, type ProxyServer } from './proxies.js';
export { send } from './send.js';
export { nodeTransport } from './transports.js';
export { openTunnel, tunnelAgent } from './tunnel.js';

/** The server's calls to addresses that tenants choose: webhooks and identity providers. */
export { GuardedHttp, OutboundError } from './guarded-http.js';
export { OutboundModule } from './outbound.module.js';

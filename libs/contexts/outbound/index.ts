/** The server's calls to addresses that tenants choose: webhooks, sinks and identity providers. */
export { GuardedHttp, OutboundError } from './guarded-http.js';
export type { Incoming, Outgoing } from './network.js';
export { OutboundModule } from './outbound.module.js';
export { newWebhookSecret, webhookHeaders } from './webhook-signing.js';

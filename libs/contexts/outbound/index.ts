/** The server's outgoing calls: to the operator's addresses, and through the SSRF guard to those that tenants choose. */
export { GuardedHttp, OutboundError } from './guarded-http.js';
export { causeOf, type Incoming, type Outgoing } from './network.js';
export { callOperatorUrl, collectorAgent } from './operator-http.js';
export { OutboundModule } from './outbound.module.js';
export { newWebhookSecret, webhookHeaders } from './webhook-signing.js';

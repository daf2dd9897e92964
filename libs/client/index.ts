/** The typed client of the API. It loads no server code, and runs in Node and in a browser. */
import { approvalsApi } from './approvals.js';
import { channelsApi } from './channels.js';
import { complianceApi } from './compliance.js';
import { decisionsApi } from './decisions.js';
import { guardApi } from './guard.js';
import { Http, type ClientOptions } from './http.js';
import { identityApi } from './identity.js';
import { outcomesApi } from './outcomes.js';
import { policyApi } from './policy.js';
import { redactionsApi } from './redactions.js';
import { sinksApi } from './sinks.js';
import { suggestionsApi } from './suggestions.js';
import { tenancyApi } from './tenancy.js';

export type * from '#contract';
export type { AskOptions, DecideOptions } from './decisions.js';
export { ActionRefused, type GuardOptions, type Permit, type RefusalKind, type WaitOptions } from './guard.js';
export { allOf, GatehouseError, isTransient, type ClientOptions } from './http.js';
export { TimedOut } from './timeouts.js';
export { fetchTransport, type Transport } from './transport.js';
export { defaultAudience, type HeldKey, type WorkloadOptions } from './workload-keys.js';

export type Client = ReturnType<typeof decisionsApi> &
  ReturnType<typeof guardApi> &
  ReturnType<typeof outcomesApi> &
  ReturnType<typeof approvalsApi> &
  ReturnType<typeof tenancyApi> &
  ReturnType<typeof identityApi> &
  ReturnType<typeof policyApi> &
  ReturnType<typeof suggestionsApi> &
  ReturnType<typeof complianceApi> &
  ReturnType<typeof channelsApi> &
  ReturnType<typeof sinksApi> &
  ReturnType<typeof redactionsApi>;

export function createClient(options: ClientOptions): Client {
  const http = new Http(options);
  return {
    ...decisionsApi(http),
    ...guardApi(http),
    ...outcomesApi(http),
    ...approvalsApi(http),
    ...tenancyApi(http),
    ...identityApi(http),
    ...policyApi(http),
    ...suggestionsApi(http),
    ...complianceApi(http),
    ...channelsApi(http),
    ...sinksApi(http),
    ...redactionsApi(http),
  };
}

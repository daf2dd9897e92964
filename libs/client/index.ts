/** The typed client of the API. It loads no server code, and runs in Node and in a browser. */
import { approvalsApi } from './approvals.js';
import { channelsApi } from './channels.js';
import { complianceApi } from './compliance.js';
import { decisionsApi } from './decisions.js';
import { Http, type ClientOptions } from './http.js';
import { policyApi } from './policy.js';
import { redactionsApi } from './redactions.js';
import { suggestionsApi } from './suggestions.js';
import { tenancyApi } from './tenancy.js';

export type * from '#contract';
export { allOf, GatehouseError, type ClientOptions } from './http.js';

export function createClient(options: ClientOptions) {
  const http = new Http(options);
  return { ...decisionsApi(http), ...approvalsApi(http), ...tenancyApi(http), ...policyApi(http), ...suggestionsApi(http), ...complianceApi(http), ...channelsApi(http), ...redactionsApi(http) };
}

export type Client = ReturnType<typeof createClient>;

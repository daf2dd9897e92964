/** Identity settings, people who sign in, and the inventory of agents. */
import type {
  DeviceCode,
  DevicePoll,
  DeviceSignIn,
  IdentityChange,
  IdentitySettings,
  InventoryEntry,
  InventoryQuery,
  IssuedKey,
  IssuerTest,
  NewOwnKey,
  Page,
  PageQuery,
  Person,
  QueryOf,
  RevokedGrants,
  RoleMapping,
  SignInOffer,
} from '#contract';
import { path, type Http } from './http.js';
import { headersOf, type Precondition } from './policy.js';

export const identityApi = (http: Http) => ({
  identity: {
    get: () => http.json<IdentitySettings>('GET', '/v1/identity'),
    /** Replaces all of the settings. */
    put: (change: IdentityChange, precondition: Precondition = {}) =>
      http.json<IdentitySettings>('PUT', '/v1/identity', { body: change, headers: headersOf(precondition) }),
    test: () => http.json<Page<IssuerTest>>('POST', '/v1/identity/tests'),
    roles: () => http.json<Page<RoleMapping>>('GET', '/v1/roles'),
  },
  singleSignOn: {
    offer: (tenant?: string) => http.json<SignInOffer>('GET', '/v1/sign-in', { query: { tenant } }),
    deviceCode: (tenant: string) => http.json<DeviceCode>('POST', path`/v1/tenants/${tenant}/device-codes`),
    confirm: (user_code: string) => http.json<void>('POST', '/v1/me/devices', { body: { user_code } }),
    poll: (tenant: string, poll: DevicePoll) =>
      http.json<DeviceSignIn>('POST', path`/v1/tenants/${tenant}/device-sign-ins`, { body: poll, repeatable: true }),
  },
  people: {
    list: (query?: QueryOf<PageQuery>) => http.json<Page<Person>>('GET', '/v1/people', { query }),
    /** Ends their sign-ins and their own agents' keys. They can sign in again while the provider lets them. */
    endAccess: (id: string) => http.json<void>('DELETE', path`/v1/people/${id}`),
    revokeGrants: (id: string) => http.json<RevokedGrants>('DELETE', path`/v1/people/${id}/grants`),
  },
  agents: {
    list: (query?: QueryOf<InventoryQuery>) => http.json<Page<InventoryEntry>>('GET', '/v1/agents', { query }),
    listOwn: (query?: QueryOf<InventoryQuery>) => http.json<Page<InventoryEntry>>('GET', '/v1/me/agents', { query }),
    issueOwn: (wanted: NewOwnKey) => http.json<IssuedKey>('POST', '/v1/me/agents', { body: wanted }),
    revokeOwn: (id: string) => http.json<void>('DELETE', path`/v1/me/agents/${id}`),
  },
});

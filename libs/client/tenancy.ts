/** Tenants, fleets, keys and sign-ins. */
import type {
  CreatedTenant,
  Fleet,
  Identity,
  IssuedKey,
  Key,
  Labels,
  NewKey,
  Page,
  PageQuery,
  QueryOf,
  StandingFreeze,
  Tenant,
} from '#contract';
import { path, type Http } from './http.js';

export const tenancyApi = (http: Http) => ({
  me: () => http.json<Identity>('GET', '/v1/me'),
  signIn: () => http.json<void>('POST', '/v1/sign-in'),
  signOut: () => http.json<void>('DELETE', '/v1/sign-in'),
  tenants: {
    list: () => http.json<Page<Tenant>>('GET', '/v1/tenants'),
    create: (name: string) => http.json<CreatedTenant>('POST', '/v1/tenants', { body: { name } }),
    recover: (id: string) => http.json<IssuedKey>('POST', path`/v1/tenants/${id}/admin-keys`),
  },
  fleets: {
    list: () => http.json<Page<Fleet>>('GET', '/v1/fleets'),
    create: (name: string) => http.json<Fleet>('POST', '/v1/fleets', { body: { name } }),
    /** Replaces all of the fleet's labels. */
    label: (fleet: string, labels: Labels) =>
      http.json<Fleet>('PATCH', path`/v1/fleets/${fleet}`, { body: { labels } }),
    freezes: () => http.json<Page<StandingFreeze>>('GET', '/v1/freezes'),
    freeze: (fleet: string, reason?: string) =>
      http.json<Fleet>('PUT', path`/v1/fleets/${fleet}/freeze`, { body: { reason } }),
    unfreeze: (fleet: string) => http.json<Fleet>('DELETE', path`/v1/fleets/${fleet}/freeze`),
  },
  keys: {
    list: (query?: QueryOf<PageQuery>) => http.json<Page<Key>>('GET', '/v1/keys', { query }),
    create: (key: NewKey) => http.json<IssuedKey>('POST', '/v1/keys', { body: key }),
    revoke: (id: string) => http.json<void>('DELETE', path`/v1/keys/${id}`),
  },
});

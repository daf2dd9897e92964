/** Tenants, fleets, keys and sign-ins. */
import type {
  CreatedTenant,
  Fleet,
  FleetsQuery,
  Identity,
  IssuedKey,
  Key,
  Labels,
  LimitsChange,
  LimitsInForce,
  ManagedTenant,
  NewKey,
  Page,
  PageQuery,
  QueryOf,
  StandingFreeze,
} from '#contract';
import { path, type Http } from './http.js';

export const tenancyApi = (http: Http) => ({
  me: () => http.json<Identity>('GET', '/v1/me'),
  signIn: () => http.json<void>('POST', '/v1/sign-in'),
  signOut: () => http.json<void>('DELETE', '/v1/sign-in'),
  limits: () => http.json<LimitsInForce>('GET', '/v1/limits'),
  tenants: {
    list: () => http.json<Page<ManagedTenant>>('GET', '/v1/tenants'),
    get: (id: string) => http.json<ManagedTenant>('GET', path`/v1/tenants/${id}`),
    create: (name: string) => http.json<CreatedTenant>('POST', '/v1/tenants', { body: { name } }),
    recover: (id: string) => http.json<IssuedKey>('POST', path`/v1/tenants/${id}/admin-keys`),
    suspend: (id: string, reason: string) =>
      http.json<ManagedTenant>('PUT', path`/v1/tenants/${id}/suspension`, { body: { reason } }),
    resume: (id: string) => http.json<ManagedTenant>('DELETE', path`/v1/tenants/${id}/suspension`),
    /** A limit that is left out stays as it is, and null restores the installation's default. */
    limit: (id: string, limits: LimitsChange) =>
      http.json<ManagedTenant>('PATCH', path`/v1/tenants/${id}/limits`, { body: limits }),
    /** Resolves once its keys have stopped. `get` finds it until all that it stored is gone. */
    delete: (id: string) => http.json<void>('DELETE', path`/v1/tenants/${id}`),
  },
  fleets: {
    list: () => http.json<Page<Fleet>>('GET', '/v1/fleets'),
    /** With the closed ones. */
    listAll: () => http.json<Page<Fleet>>('GET', '/v1/fleets', { query: { include: 'closed' } satisfies FleetsQuery }),
    create: (name: string) => http.json<Fleet>('POST', '/v1/fleets', { body: { name } }),
    /** Replaces all of the fleet's labels. */
    label: (fleet: string, labels: Labels) =>
      http.json<Fleet>('PATCH', path`/v1/fleets/${fleet}`, { body: { labels } }),
    /** For good: its keys stop, and its name cannot be used again. */
    close: (fleet: string) => http.json<void>('DELETE', path`/v1/fleets/${fleet}`),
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

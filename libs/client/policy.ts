/** Policies, their revisions, and backtests. */
import type {
  Backtest,
  DecidingRule,
  EffectiveLayers,
  EffectivePolicy,
  FlippedDecision,
  LayersPublication,
  LayersValidation,
  ListedLayer,
  ListedRevision,
  NewBacktest,
  NewDiff,
  NewEnforcement,
  NewLayers,
  NewPolicy,
  Page,
  PageQuery,
  PolicyDiff,
  PolicyDraft,
  Publication,
  QueryOf,
  RevisionsQuery,
  Rollback,
  StoredPolicy,
  Validation,
} from '#contract';
import { path, type Http } from './http.js';

/** A blocklist of tens of megabytes takes a while to send and compile. */
const timeout = 180_000;

export interface Precondition {
  /** Refuse with 412 if the layer has changed since this revision. */
  readonly ifMatch?: number;
}

const layerPath = (fleet?: string | null) => (fleet ? path`/v1/fleets/${fleet}/policy` : '/v1/policy');
export const headersOf = ({ ifMatch }: Precondition) =>
  ifMatch === undefined ? undefined : { 'if-match': `"${ifMatch}"` };

export const policyApi = (http: Http) => ({
  policy: {
    /** Without a fleet, the organisation's layer. */
    get: (fleet?: string | null) => http.json<StoredPolicy>('GET', layerPath(fleet), { timeout }),
    publish: (body: NewPolicy, options: Precondition & { fleet?: string | null } = {}) =>
      http.json<Publication>('PUT', layerPath(options.fleet), { body, headers: headersOf(options), timeout }),
    validate: (body: PolicyDraft, signal?: AbortSignal) =>
      http.json<Validation>('POST', '/v1/policy/validations', { body, signal, timeout }),
    /** The organisation's layer and every fleet's, as far as the key may read them. */
    layers: () => http.json<Page<ListedLayer>>('GET', '/v1/policy/layers'),
    /** Several layers as one change: all of them take effect, or none. */
    publishLayers: (body: NewLayers, options: Precondition = {}) =>
      http.json<LayersPublication>('PUT', '/v1/policy/layers', { body, headers: headersOf(options), timeout }),
    validateLayers: (body: NewLayers) =>
      http.json<LayersValidation>('POST', '/v1/policy/layers/validations', { body, timeout }),
    diff: (body: NewDiff) => http.json<PolicyDiff>('POST', '/v1/policy/diffs', { body, timeout }),
    rollBack: (body: Rollback = {}, options: Precondition = {}) =>
      http.json<Publication>('POST', '/v1/policy/rollbacks', { body, headers: headersOf(options), timeout }),
    /** A monitored rule, or without one the whole layer. */
    enforce: (body: NewEnforcement) => http.json<Publication>('POST', '/v1/policy/enforcements', { body, timeout }),
    revisions: (query?: QueryOf<RevisionsQuery>) =>
      http.json<Page<ListedRevision>>('GET', '/v1/policy/revisions', { query }),
    revision: (revision: number) => http.json<StoredPolicy>('GET', path`/v1/policy/revisions/${revision}`, { timeout }),
    /** `site` is looked up in the blocklists. */
    effective: (fleet: string, revision?: number, site?: string) =>
      http.json<EffectivePolicy>('GET', path`/v1/fleets/${fleet}/effective-policy`, { query: { revision, site } }),
    /** As `effective`, for the organisation's layer alone. */
    effectiveForOrg: (revision?: number, site?: string) =>
      http.json<EffectiveLayers>('GET', '/v1/policy/effective', { query: { revision, site } }),
    decidingRule: (decisionId: string) => http.json<DecidingRule>('GET', path`/v1/decisions/${decisionId}/rule`),
  },
  backtests: {
    start: (body: NewBacktest) => http.json<Backtest>('POST', '/v1/policy/backtests', { body, timeout }),
    get: (id: string) => http.json<Backtest>('GET', path`/v1/policy/backtests/${id}`),
    /** The decisions of the report's flip at this index. */
    flipped: (id: string, flip: number, query?: QueryOf<PageQuery>) =>
      http.json<Page<FlippedDecision>>('GET', path`/v1/policy/backtests/${id}/flips/${flip}`, { query }),
  },
});

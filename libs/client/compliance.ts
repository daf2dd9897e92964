/** The log and what is made of it: searches, summaries, exports, checks, retention and erasure. */
import type {
  AgentQuery,
  ChainState,
  Checkpoint,
  DatedSigningKey,
  DecisionCount,
  DecisionEntry,
  DecisionFilter,
  DecisionQuery,
  DecisionStory,
  ErasedDecision,
  ErasurePreview,
  Export,
  LastingStart,
  LastingStartQuery,
  LogEvent,
  LogQuery,
  Monitoring,
  MonitoringQuery,
  NewErasure,
  NewExport,
  Page,
  PageQuery,
  QueryOf,
  RecentAgents,
  Retention,
  RetentionChange,
  RetentionQuery,
  RootKeyState,
  Rotation,
  SigningKey,
  Summary,
  SummaryQuery,
  Unused,
  UnusedQuery,
} from '#contract';
import { path, type Http } from './http.js';

const downloadTimeout = 6 * 3600 * 1000;

/** A rotation waits for every process, and then writes to every tenant's log. */
const rotationTimeout = 600_000;

export const complianceApi = (http: Http) => ({
  events: {
    /** A page may be short, or empty, while `next` is not null. */
    list: (query?: QueryOf<LogQuery>) => http.json<Page<LogEvent>>('GET', '/v1/events', { query }),
  },
  decisions: {
    /** Newest first. A page may be short, or empty, while `next` is not null. */
    search: (query?: QueryOf<DecisionQuery>, signal?: AbortSignal) =>
      http.json<Page<DecisionEntry>>('GET', '/v1/decisions', { query, signal }),
    count: (query?: DecisionFilter) => http.json<DecisionCount>('GET', '/v1/decisions/count', { query }),
    agents: (query?: AgentQuery) => http.json<RecentAgents>('GET', '/v1/decisions/agents', { query }),
    get: (id: string) => http.json<DecisionStory>('GET', path`/v1/decisions/${id}`),
    previewErasure: (id: string) => http.json<ErasurePreview>('GET', path`/v1/decisions/${id}/erasure`),
    erase: (erasure: NewErasure) => http.json<ErasedDecision>('POST', '/v1/erasures', { body: erasure }),
  },
  summary: {
    get: (query?: SummaryQuery) => http.json<Summary>('GET', '/v1/summary', { query }),
    monitored: (query?: MonitoringQuery) => http.json<Monitoring>('GET', '/v1/summary/monitored', { query }),
    unused: (query?: UnusedQuery) => http.json<Unused>('GET', '/v1/summary/unused', { query }),
  },
  exports: {
    create: (wanted: NewExport) => http.json<Export>('POST', '/v1/exports', { body: wanted }),
    lastingStart: (query?: LastingStartQuery) => http.json<LastingStart>('GET', '/v1/exports/lasting-start', { query }),
    list: (query?: QueryOf<PageQuery>) => http.json<Page<Export>>('GET', '/v1/exports', { query }),
    get: (id: string) => http.json<Export>('GET', path`/v1/exports/${id}`),
    download: (id: string) => http.send('GET', path`/v1/exports/${id}/download`, { timeout: downloadTimeout }),
  },
  chain: {
    state: () => http.json<ChainState>('GET', '/v1/chain'),
    /** Starts a check of the whole log. It is over when the state's `checking` is null. */
    check: () => http.json<ChainState>('POST', '/v1/chain/checks'),
    checkpoints: (query?: QueryOf<PageQuery>) => http.json<Page<Checkpoint>>('GET', '/v1/chain/checkpoints', { query }),
    signingKey: () => http.json<SigningKey>('GET', '/v1/signing-key'),
    /** Oldest first: there is one for each root key that the tenant has had. */
    signingKeys: () => http.json<Page<DatedSigningKey>>('GET', '/v1/signing-keys'),
  },
  /** With the operator's key. */
  rootKeys: {
    list: () => http.json<Page<RootKeyState>>('GET', '/v1/root-keys'),
    rotate: () => http.json<Rotation>('POST', '/v1/root-keys', { timeout: rotationTimeout }),
  },
  retention: {
    get: (query?: RetentionQuery) => http.json<Retention>('GET', '/v1/retention', { query }),
    set: (change: RetentionChange) => http.json<Retention>('PUT', '/v1/retention', { body: change }),
  },
});

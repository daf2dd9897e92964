/** Approvals, grants, sessions and pairing. */
import type {
  Answer,
  Approval,
  ApprovalQuery,
  Grant,
  GrantQuery,
  NewPairing,
  NewPairingCode,
  Page,
  PageQuery,
  Pairing,
  PairingCode,
  PairingLockout,
  QueryOf,
  RevokedGrants,
  SenderAccess,
  SenderQuery,
  SessionEntry,
  SessionQuery,
  SessionStory,
  SessionStoryQuery,
} from '#contract';
import { path, type Http } from './http.js';

export const approvalsApi = (http: Http) => ({
  approvals: {
    list: (query?: QueryOf<ApprovalQuery>) => http.json<Page<Approval>>('GET', '/v1/approvals', { query }),
    /** Waits up to `wait` seconds for it to be settled. */
    get: (id: string, wait = 0, signal?: AbortSignal) =>
      http.json<Approval>('GET', path`/v1/approvals/${id}`, { query: { wait }, signal, timeout: (wait + 15) * 1000 }),
    answer: (id: string, answer: Answer) =>
      http.json<Approval>('POST', path`/v1/approvals/${id}/answer`, { body: answer }),
    /** For the agent that asked, once it has stopped waiting. A 409 means that it was settled first. */
    withdraw: (id: string, signal?: AbortSignal) =>
      http.json<Approval>('DELETE', path`/v1/approvals/${id}`, { signal, repeatable: true }),
  },
  grants: {
    list: (query?: QueryOf<GrantQuery>) => http.json<Page<Grant>>('GET', '/v1/grants', { query }),
    /** The others that allow all or part of what this one does, and so outlast its revocation. */
    overlaps: (id: string, query?: QueryOf<GrantQuery>) =>
      http.json<Page<Grant>>('GET', path`/v1/grants/${id}/overlaps`, { query }),
    revoke: (id: string) => http.json<void>('DELETE', path`/v1/grants/${id}`),
    /** Those that the holder of a key gave. They outlive the key, until `revokeGiven` ends them. */
    listGiven: (keyId: string, query?: QueryOf<GrantQuery>) =>
      http.json<Page<Grant>>('GET', path`/v1/keys/${keyId}/grants`, { query }),
    revokeGiven: (keyId: string) => http.json<RevokedGrants>('DELETE', path`/v1/keys/${keyId}/grants`),
  },
  sessions: {
    /** The latest active first. A page may be short, or empty, while `next` is not null. */
    list: (query?: QueryOf<SessionQuery>) => http.json<Page<SessionEntry>>('GET', '/v1/sessions', { query }),
    get: (session: string, query?: QueryOf<SessionStoryQuery>) =>
      http.json<SessionStory>('GET', path`/v1/sessions/${session}`, { query }),
    end: (session: string) => http.json<void>('DELETE', path`/v1/sessions/${session}`),
  },
  pairings: {
    issueCode: (wanted: NewPairingCode = {}) => http.json<PairingCode>('POST', '/v1/pairing-codes', { body: wanted }),
    redeem: (attempt: NewPairing) => http.json<Pairing>('POST', '/v1/pairings', { body: attempt }),
    list: (query?: QueryOf<PageQuery>) => http.json<Page<Pairing>>('GET', '/v1/pairings', { query }),
    revoke: (id: string) => http.json<void>('DELETE', path`/v1/pairings/${id}`),
    revokePerson: (platform: string, userId: string) =>
      http.json<void>('DELETE', path`/v1/pairings/${platform}/${userId}`),
    access: (platform: string, userId: string, query?: SenderQuery) =>
      http.json<SenderAccess>('GET', path`/v1/senders/${platform}/${userId}`, { query }),
    lockouts: () => http.json<Page<PairingLockout>>('GET', '/v1/pairing-lockouts'),
    /** Without a platform, it lifts every lockout. */
    liftLockout: (platform?: string) => http.json<void>('DELETE', '/v1/pairing-lockouts', { query: { platform } }),
  },
});

/** Allowlist suggestions. */
import type {
  AppliedSuggestions,
  DismissedSuggestions,
  QueryOf,
  SuggestionList,
  SuggestionQuery,
  SuggestionRun,
} from '#contract';
import { path, type Http } from './http.js';

/** Applying publishes, and a policy with a large blocklist takes a while to compile. */
const timeout = 180_000;

export const suggestionsApi = (http: Http) => ({
  suggestions: {
    list: (query?: QueryOf<SuggestionQuery>) => http.json<SuggestionList>('GET', '/v1/suggestions', { query }),
    /** Starts a run. The list is fresh once its `status` is `done`. */
    mine: () => http.json<SuggestionRun>('POST', '/v1/suggestions/runs'),
    run: (id: string) => http.json<SuggestionRun>('GET', path`/v1/suggestions/runs/${id}`),
    /** Refused with 409 if one of them no longer holds. One that is already applied is reported, and not published again. */
    apply: (ids: string[]) =>
      http.json<AppliedSuggestions>('POST', '/v1/suggestions/apply', { body: { ids }, timeout }),
    dismiss: (ids: string[]) => http.json<DismissedSuggestions>('POST', '/v1/suggestions/dismiss', { body: { ids } }),
  },
});

/** Asking for a verdict. */
import type { CatalogueRule, Decision, Evaluation, EvaluationRequest, LiveRequest, Page } from '#contract';
import type { Http } from './http.js';

export const decisionsApi = (http: Http) => ({
  decide: (request: LiveRequest) => http.json<Decision>('POST', '/v1/decisions', { body: request }),
  evaluate: (request: EvaluationRequest) => http.json<Evaluation>('POST', '/v1/evaluations', { body: request }),
  rules: () => http.json<Page<CatalogueRule>>('GET', '/v1/rules'),
});

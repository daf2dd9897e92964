/** Refuses offline what the server would refuse. The hook's bundles leave this out: they make their own requests, and zod is slow to load. */
import { EvaluationRequest, LiveRequest, OutcomeReport, RedactionRequest, validated } from '#contract';
import type { OfflineRoute } from './routes.js';

const schemas = {
  'POST /v1/decisions': LiveRequest,
  'POST /v1/evaluations': EvaluationRequest,
  'POST /v1/outcomes': OutcomeReport,
  'POST /v1/redactions': RedactionRequest,
};

export function checkRequest(route: OfflineRoute, body: unknown): unknown {
  if (route !== 'GET /v1/sandbox') validated<unknown>(schemas[route], body);
  return body;
}

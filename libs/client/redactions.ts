/** Masking a value, and reading the sandbox's settings. */
import type { Redaction, Sandbox } from '#contract';
import type { Http } from './http.js';

export const redactionsApi = (http: Http) => ({
  redact: (value: unknown) => http.json<Redaction>('POST', '/v1/redactions', { body: { value }, repeatable: true }),
  sandbox: () => http.json<Sandbox>('GET', '/v1/sandbox', { repeatable: true }),
});

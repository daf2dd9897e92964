/** The error that becomes a problem document. Apart from that schema, so that a hook can throw it without loading zod. */

const statuses = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  'too-late': 408,
  conflict: 409,
  gone: 410,
  'precondition-failed': 412,
  'too-large': 413,
  unprocessable: 422,
  'too-many-requests': 429,
  unavailable: 503,
} as const;

/** A request that Gatehouse will not carry out. The message is for the caller: it names the cause and the remedy. */
export class Refusal extends Error {
  readonly status: number;

  constructor(
    readonly kind: keyof typeof statuses,
    message: string,
    /** Further members of the problem document. `retry_after` (seconds) also becomes a header. */
    readonly members: { readonly retry_after?: number; readonly [name: string]: unknown } = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.status = statuses[kind];
  }
}

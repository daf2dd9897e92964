/** Asking for a verdict. An answer that is not one is an error, and a verdict that is not known is a deny. */
import type { CatalogueRule, Decision, Evaluation, EvaluationRequest, Judgement, LiveRequest, Page } from '#contract';
import { GatehouseError, type Http } from './http.js';
import { aborted, within } from './timing.js';

export interface AskOptions {
  readonly signal?: AbortSignal;
}

export interface DecideOptions extends AskOptions {
  /** Give your own to make a decision repeatable across restarts. By default each call has a new one. */
  readonly idempotencyKey?: string;
}

const lookupTimeout = 10_000;
const maxAddresses = 64;

/** It need only differ from this key's other requests, and loading `crypto` would slow every hook. */
const newIdempotencyKey = (): string =>
  [Date.now(), Math.random(), Math.random()].map((part) => part.toString(36)).join('-');

/** The host name of a `url` action that has yet to be resolved. */
function unresolvedName({ action }: EvaluationRequest): string | undefined {
  if (action.kind !== 'url' || action.resolved || !URL.canParse(action.url)) return undefined;
  const { hostname } = new URL(action.url);
  return /^(?:\[.*\]|[\d.]*)$/.test(hostname) ? undefined : hostname;
}

export function decisionsApi(http: Http) {
  const { url, resolve } = http.options;

  async function ask<Answer extends Judgement>(
    route: string,
    body: unknown,
    signal?: AbortSignal,
    headers?: Record<string, string>,
  ): Promise<Answer> {
    const answer = await http.json<Answer | null>('POST', route, { body, headers, signal, repeatable: true });
    if (typeof answer?.verdict !== 'string')
      throw new GatehouseError(`${url} did not answer with a verdict. Is it a Gatehouse server?`);
    const verdict: string = answer.verdict;
    if (['allow', 'ask', 'deny'].includes(verdict)) return answer;
    return {
      ...answer,
      verdict: 'deny',
      reason: `This client does not know the verdict "${verdict}", so it counts as deny.`,
    };
  }

  const dryRun = (request: EvaluationRequest, signal?: AbortSignal) =>
    ask<Evaluation>('/v1/evaluations', request, signal);

  /** A public name may lead to a private address, and only the caller's own DNS can tell. */
  async function withAddresses<Request extends EvaluationRequest>(
    request: Request,
    signal?: AbortSignal,
  ): Promise<Request> {
    const name = unresolvedName(request);
    if (!resolve || name === undefined) return request;
    // A look-up already tells the name's owner something, so a name that is denied gets none.
    if ((await dryRun({ action: request.action, fleet: request.fleet }, signal)).verdict === 'deny') return request;
    const addresses = await within(lookupTimeout, signal, (limit) => Promise.race([resolve(name), aborted(limit)]));
    if (!addresses)
      throw new GatehouseError(`DNS gave no answer for ${name} in time, so its address could not be checked.`);
    if (addresses.length === 0) return request;
    return {
      ...request,
      action: { ...request.action, resolved: [...new Set(addresses)].sort().slice(0, maxAddresses) },
    };
  }

  return {
    /** A live decision, already in the log. It does not wait for an approval: `guard` does. */
    decide: async (request: LiveRequest, { signal, idempotencyKey = newIdempotencyKey() }: DecideOptions = {}) =>
      ask<Decision>('/v1/decisions', await withAddresses(request, signal), signal, {
        'idempotency-key': idempotencyKey,
      }),
    /** A dry run, which stores nothing and asks nobody. */
    evaluate: async (request: EvaluationRequest, { signal }: AskOptions = {}) =>
      dryRun(await withAddresses(request, signal), signal),
    rules: () => http.json<Page<CatalogueRule>>('GET', '/v1/rules'),
  };
}

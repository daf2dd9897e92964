/** Asking for a verdict. An answer that is not one is an error, and a verdict that is not known is a deny. */
import type { CatalogueRule, Decision, Evaluation, EvaluationRequest, Judgement, LiveRequest, Page } from '#contract';
import { GatehouseError, type Http } from './http.js';
import { aborted, withTimeout } from './timeouts.js';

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

class LookupFailed extends GatehouseError {
  constructor(name: string, why: string, options?: ErrorOptions) {
    super(`The DNS look-up of ${name} failed (${why}), so its address could not be checked.`, undefined, options);
  }
}

/** All of them or an error, since an address that is left out may be the private one. */
async function addressesOf(
  name: string,
  resolve: (host: string) => Promise<string[]>,
  signal?: AbortSignal,
): Promise<string[]> {
  const found = await withTimeout(lookupTimeout, signal, (limit) =>
    Promise.race([resolve(name), aborted(limit)]),
  ).catch((cause: Error & { code?: string }) => {
    throw new LookupFailed(name, cause.code ?? cause.message, { cause });
  });
  if (!found) throw new LookupFailed(name, 'no answer in time');
  const addresses = [...new Set(found)].sort();
  if (addresses.length > maxAddresses) throw new LookupFailed(name, `more than ${maxAddresses} addresses`);
  return addresses;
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
    // The dry run gets all that a condition reads, or a name that only a condition allows would go unresolved.
    const { action, fleet, context, agent, owner, labels, at } = request;
    if ((await dryRun({ action, fleet, context, agent, owner, labels, at }, signal)).verdict === 'deny') return request;
    const resolved = await addressesOf(name, resolve, signal);
    return resolved.length > 0 ? { ...request, action: { ...action, resolved } } : request;
  }

  return {
    /** A live decision, already in the log. It does not wait for an approval: `guard` does. */
    decide: async (request: LiveRequest, { signal, idempotencyKey = newIdempotencyKey() }: DecideOptions = {}) =>
      ask<Decision>('/v1/decisions', await withAddresses(request, signal), signal, {
        'idempotency-key': idempotencyKey,
      }),
    /** A dry run, which stores nothing and asks nobody. It lets nothing through, so a failed look-up is only told. */
    evaluate: async (request: EvaluationRequest, { signal }: AskOptions = {}): Promise<Evaluation> => {
      try {
        return await dryRun(await withAddresses(request, signal), signal);
      } catch (error) {
        if (!(error instanceof LookupFailed)) throw error;
        const byName = await dryRun(request, signal);
        return { ...byName, reason: `${byName.reason} ${error.message}` };
      }
    },
    rules: () => http.json<Page<CatalogueRule>>('GET', '/v1/rules'),
  };
}

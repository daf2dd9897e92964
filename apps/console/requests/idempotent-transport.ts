/** Gives each submission an `Idempotency-Key`, and the same one again while it is unknown whether it was carried out. */
import type { Transport } from '#client';

/** After this long, the same request is meant as a new one. */
const retriedWithin = 15 * 60_000;

/** `randomUUID` is missing from a page that is served over plain HTTP. */
const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join('-');

export function idempotent(transport: Transport): Transport {
  // By address, so that any other change of the same thing, such as its opposite, ends the retrying.
  const unanswered = new Map<string, { content: string; key: string; at: number }>();
  return async (url, request) => {
    if (request.method === 'GET') return transport(url, request);
    const content = `${request.method} ${request.body}`;
    const last = unanswered.get(url);
    const isRetry = last?.content === content && Date.now() - last.at < retriedWithin;
    const key = isRetry ? last.key : newKey();
    unanswered.set(url, { content, key, at: Date.now() });

    const answer = await transport(url, { ...request, headers: { 'idempotency-key': key, ...request.headers } });
    if (answer.status < 500 && unanswered.get(url)?.key === key) unanswered.delete(url);
    return answer;
  };
}

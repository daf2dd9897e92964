/** One sink's requests, through the SSRF guard, and what their answers mean. */
import { unescape } from 'node:querystring';
import type { z } from 'zod';
import { cutAt, type NewSink, type SinkFailureCause } from '#contract';
import { maskText } from '#engine';
import { OutboundError, type GuardedHttp, type Incoming, type Outgoing } from '#outbound';
import { SinkError } from './destination.js';

const timeout = 15_000;

/** Enough for any answer of these protocols, and for a proxy's error page. */
export const answerBytes = 1024 * 1024;

/** Shorter texts turn up in any message by chance. */
const shortestSecret = 6;

/** A receiver may quote the request in its answer. */
function secretsOf(config: NewSink): string[] {
  const { pathname, searchParams, username, password } = new URL(config.url);
  // Node sends a user name and a password as Basic authentication.
  const basic = username && Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  const inUrl = [username, password, ...pathname.split('/')].flatMap((part) => [part, unescape(part)]);
  const values =
    config.kind === 's3'
      ? [config.access_key_id, config.secret_access_key, config.session_token]
      : [config.token, basic, ...inUrl, ...searchParams.values()];
  const headers = 'headers' in config ? Object.values(config.headers ?? {}).flatMap((value) => value.split(' ')) : [];
  return [...values, ...headers]
    .flatMap((value) => (value && value.length >= shortestSecret ? value : []))
    .sort((one, other) => other.length - one.length);
}

function causeOf(status: number): SinkFailureCause {
  if (status === 401 || status === 403) return 'credentials';
  return status === 408 || status === 429 || status >= 500 ? 'busy' : 'refused';
}

/** The header is a number of seconds, or a date. */
function retryAfterOf({ headers: { 'retry-after': value = '' } }: Incoming): number {
  return (/^\d+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000) || 0;
}

export const succeeded = ({ status }: Incoming): boolean => status >= 200 && status < 300;

/** The body of an answer, if it is JSON of that shape. */
export function answerOf<Shape>({ body }: Incoming, schema: z.ZodType<Shape>): Shape | undefined {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

/** The headers that the admin gave, the token among them. */
export const ownHeaders = ({ token, headers }: Pick<Extract<NewSink, { kind: 'otlp' }>, 'token' | 'headers'>) => ({
  ...headers,
  ...(token && { authorization: `Bearer ${token}` }),
});

export class Receiver {
  constructor(
    private readonly http: GuardedHttp,
    private readonly config: NewSink,
    readonly signal?: AbortSignal,
  ) {}

  async request(request: Omit<Outgoing, 'timeout' | 'signal'>): Promise<Incoming> {
    this.signal?.throwIfAborted();
    const answer = await this.http
      .send({ ...request, timeout, signal: this.signal }, { needsTls: true })
      .catch((error: unknown) => {
        throw error instanceof OutboundError
          ? new SinkError(error.message, error.refused ? 'address' : 'unreachable')
          : error;
      });
    // Taken for a success, a sign-in page at the wrong port would swallow the whole log.
    if (this.config.kind !== 'webhook' && succeeded(answer) && /^\s*<(?:!doctype )?html/i.test(answer.body))
      throw new SinkError('The endpoint answered with a web page. Check the address and its port.', 'refused');
    return answer;
  }

  /** `said` is the receiver's own explanation. */
  failure(answer: Incoming, said?: string): SinkError {
    const { status } = answer;
    const why = status >= 300 && status < 400 ? 'Redirects are not followed; give the final address.' : said;
    const message = `The endpoint answered ${status}${why ? `: ${this.quote(why)}` : '.'}`;
    return new SinkError(message, causeOf(status), { status, retryAfter: retryAfterOf(answer) });
  }

  /** A receiver's words, fit to be stored. */
  quote(text: string): string {
    const hidden = secretsOf(this.config).reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
    return cutAt(maskText(hidden.slice(0, 10_000)), 300);
  }
}

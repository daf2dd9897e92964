/** How the client reaches a server, and what it throws when that fails. */
import type { Page, ProblemDocument, ShortLivedKey } from '#contract';
import { aborted, pause, withTimeout } from './timeouts.js';
import {
  fetchTransport,
  incomingOf,
  type Incoming,
  type Outgoing,
  type StreamTransport,
  type Transport,
} from './transport.js';
import { WorkloadKeys, type WorkloadOptions } from './workload-keys.js';

export interface ClientOptions {
  readonly url: string;
  /** Left out in the console, which has its cookie. */
  readonly key?: string;
  /** In place of `key`: exchanges the workload's own token for short-lived keys, and renews them. */
  readonly workload?: WorkloadOptions;
  /** Such as `release-bot/2.1`. The inventory shows it as the agent's host and version. */
  readonly userAgent?: string;
  readonly csrfToken?: string;
  /** Milliseconds for one call, its retries included. 30,000 by default. */
  readonly timeout?: number;
  /** How often a decision or a dry run is sent again after a transient fault. 2 by default. */
  readonly retries?: number;
  /** Gives the addresses of a `url` action's host. In Node it is the system's resolver, unless this is `false`. */
  readonly resolve?: ((host: string) => Promise<string[]>) | false;
  readonly transport?: Transport;
  /** For downloads. */
  readonly streamTransport?: StreamTransport;
}

export interface Call {
  readonly body?: unknown;
  readonly query?: Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  readonly timeout?: number;
  /** Sending it twice does no harm, so it is retried. */
  readonly repeatable?: boolean;
  /** In place of the client's. */
  readonly retries?: number;
}

export class GatehouseError extends Error {
  override name = 'GatehouseError';

  /** `problem` is absent when no answer came. */
  constructor(
    message: string,
    readonly problem?: ProblemDocument,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  get status(): number | undefined {
    return this.problem?.status;
  }
}

/** Whether the same request may well succeed a moment later. */
export const isTransient = (error: unknown): error is GatehouseError =>
  error instanceof GatehouseError &&
  (error.status === undefined || error.status >= 500 || [408, 429].includes(error.status));

/** A template tag that escapes each value as one segment of a path. */
export const path = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  String.raw(parts, ...values.map((value) => encodeURIComponent(value)));

/** Every item of a list, page after page. */
export async function allOf<Item>(page: (after: string | undefined) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let after: string | undefined;
  do {
    const next = await page(after);
    items.push(...next.items);
    after = next.next ?? undefined;
  } while (after !== undefined);
  return items;
}

const firstPause = 100;
/** Seconds. Told to stay away for longer, the client gives up at once. */
const longestRetryAfter = 3;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export class Http {
  private readonly workloadKeys: WorkloadKeys | undefined;

  constructor(readonly options: ClientOptions) {
    const { key, workload } = options;
    if (workload && !key)
      this.workloadKeys = new WorkloadKeys((timeout) => this.exchangeToken(workload, timeout), workload.store);
  }

  json<Answer>(method: string, route: string, call: Call = {}): Promise<Answer> {
    return withTimeout(this.timeoutOf(call), call.signal, async (signal) => {
      const retries = call.repeatable ? (call.retries ?? this.options.retries ?? 2) : 0;
      for (let attempt = 0; ; attempt++) {
        try {
          const send = (key?: string) =>
            this.exchange(this.urlOf(route, call), this.outgoing(method, call, signal, key));
          return (await this.withKey(signal, send)) as Answer;
        } catch (error) {
          if (attempt >= retries || !isTransient(error)) throw error;
          const asked = Number(error.problem?.retry_after) || 0;
          if (asked > longestRetryAfter) throw error;
          await pause(asked * 1000 + firstPause * 2 ** Math.min(attempt, 5) * (1 + Math.random()), signal);
          if (signal.aborted) throw error;
        }
      }
    });
  }

  /** For an answer that is read as a stream: the time limit ends with its headers. Resolves only for a 2xx answer. */
  send(method: string, route: string, call: Call = {}): Promise<Response> {
    return withTimeout(this.timeoutOf(call), undefined, async (deadline) => {
      const signal = call.signal ? AbortSignal.any([call.signal, deadline]) : deadline;
      const { streamTransport = fetch } = this.options;
      return this.withKey(signal, async (key) => {
        const response = await streamTransport(this.urlOf(route, call), this.outgoing(method, call, signal, key)).catch(
          (cause: Error) => {
            throw this.unreachable(cause, signal);
          },
        );
        if (response.ok) return response;
        throw this.refusal(await incomingOf(response));
      });
    });
  }

  /** A request that got 401 has done nothing, so a workload sends it once more with a new key. */
  private async withKey<Answer>(signal: AbortSignal, send: (key?: string) => Promise<Answer>): Promise<Answer> {
    const keys = this.workloadKeys;
    if (!keys) return send(this.options.key?.trim());
    const keyBut = (refused?: string) =>
      Promise.race([
        keys.key(refused),
        aborted(signal).then(() => Promise.reject(this.unreachable(new Error(), signal))),
      ]);
    const key = await keyBut();
    return send(key).catch(async (error: unknown) => {
      if (error instanceof GatehouseError && error.status === 401) return send(await keyBut(key));
      throw error;
    });
  }

  private exchangeToken({ tenant, token }: WorkloadOptions, timeout: number): Promise<ShortLivedKey> {
    return withTimeout(timeout, undefined, async (signal) => {
      if (!token) throw new Error('createClient was given a "workload" with no "token".');
      const call = { body: { subject_token: await token(signal) } };
      const url = this.urlOf(path`/v1/tenants/${tenant}/tokens`, call);
      const refused = (error: unknown) => {
        if (!(error instanceof GatehouseError) || (error.status !== 401 && error.status !== 404)) throw error;
        const message = `This workload's token was refused by the tenant whose id is "${tenant}". ${error.message}`;
        throw new GatehouseError(message, error.problem);
      };
      return (await this.exchange(url, this.outgoing('POST', call, signal)).catch(refused)) as ShortLivedKey;
    });
  }

  private async exchange(url: string, request: Outgoing): Promise<unknown> {
    const incoming = await (this.options.transport ?? fetchTransport)(url, request).catch((cause: Error) => {
      throw this.unreachable(cause, request.signal);
    });
    if (incoming.status < 200 || incoming.status >= 300) throw this.refusal(incoming);
    if (incoming.status === 204) return undefined;
    const answer = parsed(incoming.text);
    if (answer === undefined)
      throw new GatehouseError(`${this.options.url} did not answer with JSON. Is it a Gatehouse server?`);
    return answer;
  }

  private timeoutOf({ timeout }: Call): number {
    return timeout ?? this.options.timeout ?? 30_000;
  }

  private urlOf(route: string, { query = {} }: Call): string {
    // From an unset variable, whatever the types say.
    if (typeof this.options.url !== 'string') throw new Error('createClient was given no "url" of a Gatehouse server.');
    const pairs = Object.entries(query).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${encodeURIComponent(String(value))}`,
    );
    return `${this.options.url.trim().replace(/\/+$/, '')}${route}${pairs.length > 0 ? `?${pairs.join('&')}` : ''}`;
  }

  private outgoing(method: string, { body, headers }: Call, signal: AbortSignal, key?: string): Outgoing {
    const { csrfToken, userAgent } = this.options;
    // The runtime's own complaint about such a header would quote the key.
    if (key && /[^\x20-\x7e]/.test(key))
      throw new Error('The key holds a line break or another character that no key has. Copy it again.');
    return {
      method,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(userAgent && { 'user-agent': userAgent }),
        ...(csrfToken && { 'x-csrf-token': csrfToken }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal,
    };
  }

  private unreachable(cause: Error, signal: AbortSignal): GatehouseError {
    // A proxy's error says who did not answer.
    const root: unknown = signal.aborted && cause.name !== 'ProxyError' ? signal.reason : (cause.cause ?? cause);
    // Trying several addresses gives an AggregateError with no message of its own.
    const first: unknown = root instanceof AggregateError ? root.errors[0] : root;
    const why = first instanceof Error ? first.message : String(first);
    return new GatehouseError(
      `Cannot reach Gatehouse at ${this.options.url}: ${why.trim().replace(/\.$/, '')}.`,
      undefined,
      { cause },
    );
  }

  private refusal({ status, statusText: title, retryAfter, text }: Incoming): GatehouseError {
    const body = parsed(text);
    const sent: Partial<ProblemDocument> = typeof body === 'object' ? { ...body } : {};
    const detail =
      typeof sent.detail === 'string' && sent.detail
        ? sent.detail
        : `${this.options.url} answered ${`${status} ${title}`.trim()}.`;
    const wait = Number(retryAfter) > 0 && { retry_after: Number(retryAfter) };
    return new GatehouseError(detail, { type: 'about:blank', title, ...wait, ...sent, detail, status });
  }
}

/** How the client reaches a server, and what it throws when that fails. */
import type { Page, ProblemDocument } from '#contract';

export interface ClientOptions {
  readonly url: string;
  /** Left out in the console, which has its cookie. */
  readonly key?: string;
  readonly csrfToken?: string;
  /** Milliseconds for one request. */
  readonly timeout?: number;
}

export interface Call {
  readonly body?: unknown;
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  readonly timeout?: number;
}

export class GatehouseError extends Error {
  override name = 'GatehouseError';

  /** `problem` is absent when no answer came. */
  constructor(message: string, readonly problem?: ProblemDocument, options?: ErrorOptions) {
    super(message, options);
  }

  get status(): number | undefined {
    return this.problem?.status;
  }
}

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

export class Http {
  constructor(private readonly options: ClientOptions) {}

  async json<Answer>(method: string, route: string, call: Call = {}): Promise<Answer> {
    const response = await this.send(method, route, call);
    if (response.status === 204) return undefined as Answer;
    return (await response.json().catch((cause: unknown) => {
      throw new GatehouseError(`${this.options.url} did not answer with JSON. Is it a Gatehouse server?`, undefined, { cause });
    })) as Answer;
  }

  /** Resolves only for a 2xx answer. */
  async send(method: string, route: string, { body, query = {}, headers, signal, timeout }: Call = {}): Promise<Response> {
    const { url, key, csrfToken } = this.options;
    const search = new URLSearchParams(Object.entries(query).flatMap(([name, value]): [string, string][] => (value === undefined ? [] : [[name, String(value)]])));
    const deadline = AbortSignal.timeout(timeout ?? this.options.timeout ?? 30_000);
    const response = await fetch(`${url.replace(/\/+$/, '')}${route}${search.size > 0 ? `?${search.toString()}` : ''}`, {
      method,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(csrfToken && { 'x-csrf-token': csrfToken }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
    }).catch((cause: Error) => {
      const why = deadline.aborted ? 'it did not answer in time' : (cause.cause instanceof Error ? cause.cause : cause).message;
      throw new GatehouseError(`Cannot reach Gatehouse at ${url}: ${why}.`, undefined, { cause });
    });
    if (response.ok) return response;

    const { status, statusText: title } = response;
    const sent = (await response.json().catch(() => ({}))) as Partial<ProblemDocument> | null;
    const problem = { type: 'about:blank', title, detail: `${url} answered ${status} ${title}.`, ...sent, status };
    throw new GatehouseError(problem.detail, problem);
  }
}

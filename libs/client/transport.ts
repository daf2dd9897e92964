/** One HTTP exchange. `fetch` works everywhere; Node's own `http` starts much sooner. */

export interface Outgoing {
  readonly method: string;
  readonly headers: Record<string, string>;
  readonly body: string | undefined;
  readonly signal: AbortSignal;
}

export interface Incoming {
  readonly status: number;
  readonly statusText: string;
  readonly retryAfter: string | undefined;
  readonly text: string;
}

/** Follows no redirect: a verdict counts only from the server that was asked. */
export type Transport = (url: string, request: Outgoing) => Promise<Incoming>;

/** The same for an answer that is too large to hold. `fetch` is one. */
export type StreamTransport = (url: string, request: Outgoing) => Promise<Response>;

export async function incomingOf(response: Response): Promise<Incoming> {
  const { status, statusText, headers } = response;
  return { status, statusText, retryAfter: headers.get('retry-after') ?? undefined, text: await response.text() };
}

export const fetchTransport: Transport = async (url, request) =>
  incomingOf(await fetch(url, { ...request, redirect: 'manual' }));

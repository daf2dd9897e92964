/** Carries a trace across a queue or a request as one W3C `traceparent` string. */
import { context, propagation, ROOT_CONTEXT, type Context } from '@opentelemetry/api';

export function currentTraceparent(): string | undefined {
  const carrier: { traceparent?: string } = {};
  propagation.inject(context.active(), carrier);
  return carrier.traceparent;
}

export const contextOf = (traceparent: string): Context => propagation.extract(ROOT_CONTEXT, { traceparent });

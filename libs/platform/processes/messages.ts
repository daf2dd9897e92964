/** What the supervisor of `serve --processes` and its children tell each other. */
import type { MetricData } from '@opentelemetry/sdk-metrics';

/** The variable in which a child finds its `ChildInfo`, as JSON. */
export const childVariable = '_GATEHOUSE_CHILD';

export interface ChildInfo {
  /** From 0. A replacement has the number of the child that it replaces. */
  readonly number: number;
  readonly processes: number;
}

/** Tokens that one child has taken from the buckets of one limit. */
export interface Spending {
  readonly type: 'spending';
  readonly limit: string;
  /** As `Date.now()`. */
  readonly at: number;
  readonly taken: readonly (readonly [bucket: string, tokens: number])[];
}

export type FromChild =
  | Spending
  | { readonly type: 'ready' }
  | { readonly type: 'pong' }
  | { readonly type: 'listening'; readonly url: string }
  | { readonly type: 'failed'; readonly reason: string }
  | { readonly type: 'scrape' }
  | { readonly type: 'own-metrics'; readonly metrics: readonly MetricData[] };

export type FromSupervisor =
  | Spending
  | { readonly type: 'listen' }
  | { readonly type: 'ping' }
  | { readonly type: 'stop'; readonly signal: NodeJS.Signals }
  | { readonly type: 'collect' }
  | { readonly type: 'all-metrics'; readonly metrics: readonly MetricData[] };

export type OfType<Message, Type> = Extract<Message, { readonly type: Type }>;

/** The spans of time that the overview and the search offer. */
import type { Interval } from '#client';
import { secondsFromNow } from '../design/format.js';

export const spans = {
  '15m': { name: '15 minutes', seconds: 900, interval: 'minute' },
  '1h': { name: 'hour', seconds: 3600, interval: 'minute' },
  '24h': { name: '24 hours', seconds: 86_400, interval: 'hour' },
  '7d': { name: '7 days', seconds: 7 * 86_400, interval: 'day' },
  '30d': { name: '30 days', seconds: 30 * 86_400, interval: 'day' },
  '90d': { name: '90 days', seconds: 90 * 86_400, interval: 'day' },
} as const satisfies Record<string, { name: string; seconds: number; interval: Interval }>;

export type Span = keyof typeof spans;

export const spanOptions: Record<string, string> = Object.fromEntries(
  Object.entries(spans).map(([span, { name }]) => [span, `Last ${name}`]),
);

/** Undefined unless `span` names one. */
export const startOfSpan = (span: string): string | undefined =>
  Object.hasOwn(spans, span) ? secondsFromNow(-spans[span as Span].seconds) : undefined;

/** A week's chart of a tenant that is minutes old would be one bar. */
export function spanForAge(createdAt: string): Span {
  const age = (Date.now() - Date.parse(createdAt)) / 1000;
  return (['15m', '1h', '24h'] as const).find((span) => age <= spans[span].seconds) ?? '7d';
}

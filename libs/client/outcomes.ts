/** Reporting what ran, and reading what was reported. */
import type { Discrepancy, DiscrepancyQuery, OutcomeReceipt, OutcomeReport, Page, QueryOf } from '#contract';
import type { AskOptions } from './decisions.js';
import { path, type Http } from './http.js';

const reportTime = 5000;

export function outcomesApi(http: Http) {
  const send = (report: OutcomeReport, options?: AskOptions & { timeout?: number; retries?: number }) =>
    http.json<OutcomeReceipt>('POST', '/v1/outcomes', { ...options, body: report, repeatable: true });
  return {
    /** Says what became of a call. It never rejects, so it need not be awaited: undefined means that it did not arrive. */
    report: (report: OutcomeReport): Promise<OutcomeReceipt | undefined> =>
      send(report, { timeout: reportTime, retries: Infinity }).catch(() => undefined),
    outcomes: {
      /** As `report`, but it throws what went wrong. */
      send,
    },
    discrepancies: {
      /** Newest first. */
      list: (query?: QueryOf<DiscrepancyQuery>) => http.json<Page<Discrepancy>>('GET', '/v1/discrepancies', { query }),
      /** Only a `ran_unasked`. Any other is erased with its decision. */
      erase: (id: string) => http.json<void>('DELETE', path`/v1/discrepancies/${id}`),
    },
  };
}

/** The log. */
import type { EventQuery, LogEvent, Page, QueryOf } from '#contract';
import type { Http } from './http.js';

export const complianceApi = (http: Http) => ({
  events: {
    list: (query?: QueryOf<EventQuery>) => http.json<Page<LogEvent>>('GET', '/v1/events', { query }),
  },
});

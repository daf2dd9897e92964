/** The routes of redactions. */
import type { Http } from './http.js';

export const redactionsApi = (_http: Http) => ({});

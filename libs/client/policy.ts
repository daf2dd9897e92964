/** The routes of policy. */
import type { Http } from './http.js';

export const policyApi = (_http: Http) => ({});

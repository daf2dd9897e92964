/** The routes of suggestions. */
import type { Http } from './http.js';

export const suggestionsApi = (_http: Http) => ({});

import type { Http } from './http.js';

export const sinksApi = (_http: Http) => ({});

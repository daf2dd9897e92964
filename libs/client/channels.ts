/** The routes of channels. */
import type { Http } from './http.js';

export const channelsApi = (_http: Http) => ({});

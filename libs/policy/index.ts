/** The policy document: reading, checking, layering and comparing it. Pure: no I/O and no clock. */
export { decodeText, normaliseText } from './text.js';

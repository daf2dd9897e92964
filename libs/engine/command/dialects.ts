/** The readers of every language but bash. */
import type { Reader } from './reader.js';
import type { Language } from './tool.js';

export const dialectReaders: Partial<Record<Language, Reader>> = {};

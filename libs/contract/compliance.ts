/** What an auditor works with. */
export * from './decision-search.js';
export * from './exports.js';
export * from './integrity.js';
export * from './summaries.js';

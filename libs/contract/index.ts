/** The public API's shapes. Each zod schema gives the type, the validation and the OpenAPI document. */
export * from './policy-reports.js';
export * from './requests.js';
export * from './verdicts.js';

/** The public API's shapes. Each zod schema gives the type, the validation and the OpenAPI document. */
export * from './requests.js';
export * from './verdicts.js';

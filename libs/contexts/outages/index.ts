/** Bundles, from which agents decide while the server cannot be reached, and the upload of those decisions. */
export { GetBundle } from './get-bundle.js';
export { OutagesModule } from './outages.module.js';
export { UploadDecisions } from './upload-decisions.js';

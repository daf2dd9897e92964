/** Checks an export with nothing but the file. It loads no server code. */
export { readPublicKey } from './signature.js';
export { verifyExport, type Verification } from './verify-export.js';

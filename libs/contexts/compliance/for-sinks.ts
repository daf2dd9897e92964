export { Signer } from './chain/signer.js';

/** The guards for URLs, paths, secrets, content and containers. */
export { guardAction, guardEffects, maskRequest, prepareGuards, redact, redaction } from './actions.js';
export { checkMount } from './containers/mounts.js';
export { sandboxCommand, sandboxOf, type SandboxRequest } from './containers/sandbox.js';
export type { Guards } from './guards.js';
export { checkPathGlob } from './paths/path-glob.js';
export { checkRegex } from './regex.js';
export { guardRules } from './rules.js';
export { showsMasking } from './secrets/marks.js';
export { findSecrets, maskText } from './secrets/masker.js';
export { maskablePieces } from './secrets/pieces.js';
export { hidden, type Secret } from './secrets/secret.js';
export { readBlocklistFile } from './urls/blocklist-file.js';
export { indexBlocklist } from './urls/site-index.js';
export { readBlocklistRule } from './urls/site-rule.js';
export { checkSsrfExemption } from './urls/ssrf.js';
export { checkAddress, checkUrl } from './urls/url-guard.js';

/** Tells from a stored request whether masking can have changed it. */
import type { DecisionRequest } from '#contract';
import type { GuardsSpec } from '../../policy-spec.js';
import { cut } from './json.js';
import { storable } from './masker.js';
import { hidden } from './secret.js';

/** What stands for a secret, a NUL and half a surrogate pair. */
const inAnyText = [hidden, storable('\0'), storable('\uD800')];
/** What stands for a value that JSON cannot hold, or that lies too deep. */
const inArguments = [cut, String(Infinity)];

/** False only if the action and its context are as they were sent, but for a file's content. */
export function showsMasking({ action, context }: DecisionRequest, { patterns }: GuardsSpec['redaction']): boolean {
  const stored = JSON.stringify([action, context]);
  const custom = patterns.map(({ replacement }) => storable(replacement));
  return [...inAnyText, ...custom, ...(action.kind === 'tool' ? inArguments : [])].some((mark) =>
    stored.includes(JSON.stringify(mark).slice(1, -1)),
  );
}

/** Judges what no rule knows by the verbs in its name. */
import type { Hit } from '../../rule.js';
import type { Invocation } from '../invocation.js';

export type Guess = Pick<Hit, 'rule' | 'reason' | 'cause'>;

export function guessFrom(_invocation: Invocation, _isKnown: boolean): Guess | undefined {
  return undefined;
}

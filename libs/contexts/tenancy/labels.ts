/** Keeps secrets out of labels, which stay in the log for ever and are copied into every decision. */
import { Refusal, type Labels } from '#contract';
import { maskText } from '#engine';

const holdsSecret = (text: string): boolean => maskText(text) !== text;

function storable([name, value]: [string, string]): [string, string] {
  if (holdsSecret(name))
    throw new Refusal('invalid', "labels: a label's name looks like a credential, and a label is stored for ever.");
  if (holdsSecret(value)) return [name, maskText(value)];
  // A rule could be written for such a value, and would never match once the value was masked.
  if (holdsSecret(`${name}=${value}`))
    throw new Refusal(
      'invalid',
      `labels: "${name}" looks like a credential, and a label is stored for ever. If it is none, give it another name.`,
    );
  return [name, value];
}

export const withoutSecrets = (labels: Labels): Labels => Object.fromEntries(Object.entries(labels).map(storable));

/** A token's claims as text, each under one name. */
import { cutAt } from '#contract';
import { maskText } from '#engine';

/** A list has all its values, and a nested claim is named with dots, as `kubernetes.io.namespace` is. */
export type Claims = ReadonlyMap<string, readonly string[]>;

const deepest = 4;

const isScalar = (value: unknown): value is string | number | boolean =>
  ['string', 'number', 'boolean'].includes(typeof value);

function entriesOf(payload: object, prefix = '', depth = 1): [string, string[]][] {
  return Object.entries(payload).flatMap(([name, value]: [string, unknown]): [string, string[]][] => {
    if (isScalar(value) || Array.isArray(value)) return [[prefix + name, [value].flat().filter(isScalar).map(String)]];
    return value && typeof value === 'object' && depth < deepest
      ? entriesOf(value, `${prefix}${name}.`, depth + 1)
      : [];
  });
}

export const claimsOf = (payload: object): Claims => new Map(entriesOf(payload));

/** The colons of a subject, as in `repo:acme/auth-token:ref:…`, would make it read as a secret after its label, so it is masked in parts. */
export const partsOf = (claim: string, value: string): string[] => (claim === 'sub' ? value.split(':') : [value]);

/** Fit to be stored and shown. Nothing is trimmed, or the branch "main" with an odd space after it would pass for main. */
export function storableText(text: string, longest: number, claim = ''): string {
  const plain = partsOf(claim, text)
    .map((part) => maskText(part))
    .join(':')
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, '\uFFFD');
  return cutAt(plain, longest);
}

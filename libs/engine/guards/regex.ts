/** Tenants' regular expressions, which run in linear time. */
import { RE2JS } from 're2js';

const maxLength = 1000;

export const compileRegex = (pattern: string): RE2JS => RE2JS.compile(pattern);

/** Why the expression is refused, if it is. */
export function checkRegex(pattern: string): string | undefined {
  if (pattern.length > maxLength) return `the expression is longer than ${maxLength} characters; split it in two`;
  try {
    return compileRegex(pattern).matcher('').find()
      ? 'the expression matches the empty text, so it would match everywhere; require at least one character'
      : undefined;
  } catch (error) {
    return /\(\?<?[=!]|\\[1-9]/.test(pattern)
      ? 'look-arounds and back-references cannot run in linear time; write the expression without them (RE2 syntax)'
      : `not a valid regular expression (RE2 syntax): ${error instanceof Error ? error.message : String(error)}`;
  }
}

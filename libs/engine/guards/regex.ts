/** Tenants' regular expressions, which run in linear time. */
import { RE2JS } from 're2js';
import { compiledOnce } from '../compiled-once.js';
import { spend, TooCostly } from '../effort.js';

const maxLength = 1000;

/** Units of effort. A search takes longer with the text, and with the instructions that the expression compiles to. */
const cost = { instruction: 10, search: 2, character: 0.05, characterAndInstruction: 0.005 };

export const compileRegex = compiledOnce((pattern) => {
  const regex = RE2JS.compile(pattern);
  spend(cost.instruction * regex.programSize());
  const perCharacter = cost.character + cost.characterAndInstruction * regex.programSize();
  const paidFor = (text: string): string => {
    spend(cost.search + perCharacter * text.length);
    return text;
  };
  return { test: (text: string) => regex.test(paidFor(text)), matcher: (text: string) => regex.matcher(paidFor(text)) };
});

/** Why the expression cannot be run, if it cannot. */
export function checkRegexSyntax(pattern: string): string | undefined {
  if (pattern.length > maxLength) return `the expression is longer than ${maxLength} characters; split it in two`;
  try {
    compileRegex(pattern);
    return undefined;
  } catch (error) {
    if (error instanceof TooCostly) throw error;
    return /\(\?<?[=!]|\\[1-9]/.test(pattern)
      ? 'look-arounds and back-references cannot run in linear time; write the expression without them (RE2 syntax)'
      : `not a valid regular expression (RE2 syntax): ${error instanceof Error ? error.message : String(error)}`;
  }
}

/** Why an expression that is searched for in a text is refused, if it is. */
export const checkRegex = (pattern: string): string | undefined =>
  checkRegexSyntax(pattern) ??
  (compileRegex(pattern).matcher('').find()
    ? 'the expression matches the empty text, so it would match everywhere; require at least one character'
    : undefined);

/** Turns the regular expression of a Gemini rule into globs, as far as globs can say it. */
import type { Verdict } from '#contract';
import type { Translation } from '../permissions.js';
import { commands, literalGlob, MAX_ALTERNATIVES, whole } from '../targets.js';

const CHARACTER = String.raw`[^\\.*+?^$|()[\]{}"]|\\[^\w"\\]`;
const PLAIN = String.raw`(?:${CHARACTER}|\\s\+?)*`;
/** What a glob can say: any text, a space, a choice of plain texts, or one character. None may be repeated. */
const PART = new RegExp(
  String.raw`(?:(?<any>\.\*\??)|(?<choice>\((?:\?:)?${PLAIN}(?:\|${PLAIN})*\))(?<optional>\?)?|\\s\+?|${CHARACTER})(?![*+?{])`,
  'gy',
);

const globOf = (plain: string): string =>
  literalGlob(plain.replace(/\\s\+?|\\(.)/g, (_, escaped?: string) => escaped ?? ' '));

/** Splits at each `|` that is outside brackets. */
function alternativesOf(regex: string): string[] {
  const alternatives = [''];
  let depth = 0;
  for (const [token] of regex.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]?|./gs)) {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    if (token === '|' && depth === 0) alternatives.push('');
    else alternatives.push(`${alternatives.pop()}${token}`);
  }
  return alternatives;
}

/** The globs match all that the expression does. Unless they are exact, they match more. */
function globsOf(regex: string): { globs: string[]; isExact: boolean } {
  let [globs, end] = [[''], 0];
  for (const { 0: part, groups: { any, choice, optional } = {} } of regex.matchAll(PART)) {
    const inside = choice?.replace(/^\((?:\?:)?|\)$/g, '') ?? part;
    const choices = any ? ['*'] : [...alternativesOf(inside).map(globOf), ...(optional ? [''] : [])];
    if (globs.length * choices.length > MAX_ALTERNATIVES) break;
    globs = globs.flatMap((start) => choices.map((next) => start + next));
    end += part.length;
  }
  // The expression runs on the arguments' JSON, where a quote ends the command.
  const rest = regex.slice(end);
  if (rest === '"') return { globs, isExact: true };
  return { globs: globs.map((glob) => `${glob}*`.replace(/\*+$/, '*')), isExact: rest === '' };
}

/** `pattern` is searched for in the JSON of the shell tool's arguments. */
export function commandsMatching(pattern: string, verdict: Verdict): Translation {
  const alternatives = alternativesOf(pattern).map((regex) => {
    const atStart = /^"command":(?:\\s\*)?"(.*)$/s.exec(regex)?.[1];
    return { regex: atStart ?? `.*${regex}`, isAnchored: atStart !== undefined };
  });
  const live = alternatives.filter(({ regex }) => !/^(?:\.\*)?\^(?!\\?\{|\.)|(?<![\\*+}])\$$/.test(regex));
  if (live.length === 0)
    return { ignored: "it is tried on the arguments' JSON, where ^ and $ never stand beside the command; remove them" };

  const read = live.map(({ regex }) => globsOf(regex));
  const globs = [...new Set(read.flatMap((each) => each.globs))];
  const isExact = read.every((each) => each.isExact);
  if (isExact && globs.includes('*')) return { targets: [whole('command')] };
  if (isExact && (verdict !== 'allow' || live.every(({ isAnchored }) => isAnchored)))
    return { targets: [commands(globs)] };
  if (
    verdict === 'allow' ||
    globs.includes('*') ||
    live.some(({ regex, isAnchored }) => !isAnchored && regex.includes('"'))
  )
    return { leftOut: 'globs cannot say this expression; list the commands, or write a condition' };
  return {
    targets: [commands(globs)],
    differences: ['globs can say only how this expression starts, so it covers more'],
  };
}

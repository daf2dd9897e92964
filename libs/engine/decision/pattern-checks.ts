/** What the policy compiler needs to know about a pattern before it is published. */
import { closest, distance } from 'fastest-levenshtein';
import { allRules } from '../catalogue.js';
import { compileGlob, globTokens } from '../glob.js';
import type { Rule } from '../rule.js';
import { AllowlistEntry } from './allowlist-entry.js';
import { patternWords } from './pattern-words.js';
import { alwaysAsks } from './rules.js';

const MAX_LENGTH = 2000;
const OPERATOR = /[;|]|&&|(?<![<>])&(?!>)/;
const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^)]*\)|>\|/gs;

const unclearable = (rule: Rule): boolean => rule.verdict === 'deny' || alwaysAsks(rule);

/** Why the pattern of a deny or an ask rule can never match, if that is so. */
export function checkCommandPattern(pattern: string): string | undefined {
  const text = pattern.trim();
  if (text === '') return 'the pattern is empty; write a glob such as "git push --force*"';
  if (text.length > MAX_LENGTH) return `the pattern is longer than ${MAX_LENGTH} characters; shorten it with *`;
  if (/^rule:/i.test(text)) return '"rule:ID" has a meaning only in command_allowlist; write a glob over the command';
  if (text.startsWith('^') || /\\s[+*]/.test(text)) {
    return 'this looks like a regular expression, but patterns are globs; write * for any text, as in "git push --force*"';
  }
  return undefined;
}

/** Why an entry of `command_allowlist` can never clear anything, if that is so. */
export function checkAllowlistEntry(text: string): string | undefined {
  const entry = new AllowlistEntry(text.slice(0, MAX_LENGTH));
  if (entry.ruleId !== undefined) return checkRuleId(entry.ruleId);
  const problem = checkCommandPattern(text);
  if (problem) return problem;
  if (OPERATOR.test(text.replace(QUOTED, '')) || text.trim().replace(QUOTED, '').includes('\n')) {
    return 'an entry is tried on one command at a time, so it cannot hold ;, &, | or a line break; list each command by itself';
  }
  // With a wildcard it may also match commands that it can clear: `rm -r ~/*` matches `rm -r ~/old`.
  const stopper = text.includes('*') ? undefined : [...entry.meaning('bash').rules.values()].find(unclearable);
  if (stopper && stopper.category !== 'opaque')
    return `the command falls under ${stopper.id}, which no entry can clear; remove it`;
  return undefined;
}

function checkRuleId(id: string): string | undefined {
  const rule = allRules.find((known) => known.id === id);
  if (rule) return unclearable(rule) ? `no entry can clear the rule ${id}; remove it` : undefined;
  const nearest = closest(
    id,
    allRules.map((known) => known.id),
  );
  const hint = distance(id, nearest) <= 4 ? `did you mean "rule:${nearest}"?` : 'GET /v1/rules lists them';
  return `there is no rule "${id}"; ${hint}`;
}

function rulesClearedBy(text: string, ruleset: number): Rule[] {
  const entry = new AllowlistEntry(text);
  if (entry.ruleId !== undefined) return allRules.filter(({ id }) => id === entry.ruleId);
  const named = (['bash', 'powershell', 'cmd'] as const).flatMap((shell) => [...entry.meaning(shell).rules.values()]);
  return named.filter((rule) => !unclearable(rule) && (rule.ruleset ?? 1) <= ruleset);
}

/** Whether the entry can clear a finding of a built-in rule. */
export const clearsBuiltin = (text: string, ruleset = Infinity): boolean => rulesClearedBy(text, ruleset).length > 0;

/** Whether the entry can clear a finding of a destructive rule. */
export const clearsDestructive = (text: string, ruleset = Infinity): boolean =>
  rulesClearedBy(text, ruleset).some(({ destructive }) => destructive);

/** Whether `wide` matches every command that `narrow` matches. It may miss a case, and never reports a false one. */
export function patternShadows(wide: string, narrow: string): boolean {
  const plain = (pattern: string) =>
    patternWords(pattern)
      .map(({ text }) => text)
      .join(' ')
      .toLowerCase();
  if (plain(wide) === plain(narrow)) return true;
  const tokens = globTokens(plain(narrow));
  const isWild = (token: string) => token === '*' || token === '?' || token.length > 2;
  // Only a `*` is sure to cover whatever another wildcard stands for.
  if (tokens.some(isWild) && globTokens(wide).some((token) => token !== '*' && isWild(token))) return false;
  return compileGlob(plain(wide))(tokens.map((token) => (isWild(token) ? '\0' : token)).join(''));
}

/** Why a value of a rule's `match` can never match, if that is so. */
import { closest, distance } from 'fastest-levenshtein';
import { allRules } from '../catalogue.js';
import { alwaysAsks } from '../decision/rules.js';
import { checkGlob } from '../guards/paths/path-glob.js';
import type { RuleSpec } from '../policy-spec.js';
import { categories } from '../rule.js';
import { findingsNamed, findingsOfCategory } from './name-patterns.js';

type Verdict = RuleSpec['verdict'];

/** Without a slash a glob is tried on both names, which is too wide for an allow rule. */
export function checkToolGlob(glob: string, verdict?: Verdict): string | undefined {
  const lacksPart = /^\/|\/$/.test(glob) || (verdict === 'allow' && !/\/|^\*$|^mcp__|\(/i.test(glob));
  return lacksPart ? 'write SERVER/TOOL, with * for any server or any tool' : checkGlob(glob);
}

export const checkTargetGlob = (glob: string): string | undefined =>
  /@|:\d+$/.test(glob) ? 'a target is matched without its user and port; write the name alone' : checkGlob(glob);

function checkNamed(ids: readonly string[], verdict: Verdict): string | undefined {
  const named = allRules.filter(({ id }) => ids.includes(id));
  if (verdict !== 'allow') {
    const isOwn = named.some(({ category }) => category === 'policy');
    return isOwn ? "that is a finding of the policy's own; change the list or the default that makes it" : undefined;
  }
  const isFixed = named.length > 0 && named.every((rule) => rule.verdict === 'deny' || alwaysAsks(rule));
  return isFixed ? 'no allow rule can clear that; remove it' : undefined;
}

const hint = (value: string, known: readonly string[], otherwise: string): string =>
  distance(value, closest(value, known)) <= 4 ? `did you mean "${closest(value, known)}"?` : otherwise;

export function checkFinding(value: string, verdict: Verdict): string | undefined {
  const ids = checkGlob(value) === undefined ? findingsNamed(value) : [];
  if (ids.length > 0) return checkNamed(ids, verdict);
  const known = allRules.flatMap(({ id, category }) => [id, `${category}.*`]);
  return `no built-in rule has such an id; ${hint(value, known, 'GET /v1/rules lists them')}`;
}

export function checkCategory(value: string, verdict: Verdict): string | undefined {
  const known: readonly string[] = categories.filter((category) => category !== 'policy');
  if (known.includes(value.toLowerCase())) return checkNamed(findingsOfCategory(value), verdict);
  return `there is no such category of built-in rules; ${hint(value, known, `use one of ${known.join(', ')}`)}`;
}

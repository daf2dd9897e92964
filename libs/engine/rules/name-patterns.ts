/** The values of `tool`, `target`, `finding` and `category`. */
import type { ToolAction } from '#contract';
import { allRules } from '../catalogue.js';
import { compiledOnce } from '../compiled-once.js';
import { dialects, plainParts } from '../glob.js';
import { compileAlternatives, expandBraces, nameMatcher } from '../guards/paths/name-glob.js';
import { toolName } from './subject.js';

/** A glob with more alternatives than this is not indexed by them. */
const MOST_INDEXED = 8;

/** For each way of matching a glob with braces, the texts that it needs. */
export function partsOfAlternatives(glob: string, partsOf: (alternative: string) => string[][]): string[][] {
  const alternatives = expandBraces(glob);
  return alternatives.length > MOST_INDEXED ? [[]] : alternatives.flatMap(partsOf);
}

/** A glob over a name, in any letter case. */
export class NamePattern {
  readonly parts: readonly string[][];
  private readonly matchers;

  constructor(readonly text: string) {
    const glob = text.trim().toLowerCase();
    this.parts = partsOfAlternatives(glob, (one) => [plainParts(one, dialects.name)]);
    this.matchers = compileAlternatives(glob, (alternatives) => alternatives.map(nameMatcher));
  }

  matches(name: string): boolean {
    return this.matchers().some((fits) => fits(name.toLowerCase()));
  }

  /** A glob without a slash is tried on the server and on the tool. */
  matchesTool(tool: ToolAction): boolean {
    return this.text.includes('/')
      ? this.matches(toolName(tool))
      : this.matches(tool.server) || this.matches(tool.name);
  }
}

export const namePattern = compiledOnce((text) => new NamePattern(text));

/** The ids that a value of `finding` names: an id, a glob over ids, or a family such as `git`. Only an id names a `policy` rule. */
export function findingsNamed(value: string): string[] {
  const wanted = value.trim().toLowerCase();
  if (allRules.some(({ id }) => id === wanted)) return [wanted];
  const pattern = namePattern(/^[\w-]+$/.test(wanted) ? `${wanted}.*` : wanted);
  return allRules.flatMap(({ id, category }) => (category !== 'policy' && pattern.matches(id) ? id : []));
}

export const findingsOfCategory = (value: string): string[] =>
  allRules.flatMap(({ id, category }) => (category === value.trim().toLowerCase() ? id : []));

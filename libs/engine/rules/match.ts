/** The keys of a rule's `match` that deny, ask and allow rules read alike. They differ in `command`. */
import type { ToolAction } from '#contract';
import { guessRule, isGuess } from '../command/guesses/rule.js';
import type { FileResource } from '../guards/resources.js';
import type { Host } from '../guards/urls/host.js';
import { SiteIndex } from '../guards/urls/site-index.js';
import { readBlocklistRule } from '../guards/urls/site-rule.js';
import type { MatchSpec } from '../policy-spec.js';
import type { Rule } from '../rule.js';
import { edge, trimmed, type Field, type Requirement } from './fields.js';
import { findingsNamed, findingsOfCategory, namePattern, type NamePattern } from './name-patterns.js';
import { pathPattern, type PathPattern } from './path-pattern.js';

export const operationOf = ({ access }: FileResource): string => (access === 'send' ? 'read' : access);

/** One of the patterns must match, in one of its ways. */
export const requirementOf = (
  field: Field,
  patterns: readonly { parts: readonly (readonly string[])[] }[],
): Requirement => trimmed(patterns.flatMap((pattern) => pattern.parts.map((parts) => ({ field, parts }))));

const siteOf = (value: string): string[] => {
  const read = readBlocklistRule(value);
  return 'rule' in read ? [read.rule] : [];
};

/** An address has many spellings, so only a name is looked for. */
const partsOfSite = (site: string): string[] => (/[:/]|^[\d.]+$/.test(site) ? [] : [site.replace(/^\*/, '') + edge]);

interface Findings {
  /** The ids of the built-in rules that it may hold. */
  readonly ids: readonly string[];
  has(rule: Rule): boolean;
}

function namedFindings(values: readonly string[]): Findings {
  const ids = new Set(values.flatMap(findingsNamed));
  return { ids: [...ids], has: ({ id }) => ids.has(id) };
}

/** All guesses have one id, and each has the category that its name suggests. */
function findingsInCategories(values: readonly string[]): Findings {
  const ids = new Set(values.flatMap(findingsOfCategory));
  const categories = new Set(values.map((value) => value.trim().toLowerCase()));
  return {
    ids: [...new Set([...ids, guessRule.id])],
    has: (rule) => ids.has(rule.id) || (isGuess(rule) && categories.has(rule.category)),
  };
}

export class Match {
  readonly requirements: Requirement[] = [];
  /** For `finding` and for `category`, whichever are given. */
  readonly findings: readonly Findings[];
  readonly paths: readonly PathPattern[] | undefined;
  readonly operations: readonly string[] | undefined;
  private readonly sites: SiteIndex | undefined;
  private readonly tools: readonly NamePattern[] | undefined;
  private readonly targets: readonly NamePattern[] | undefined;

  constructor(readonly spec: MatchSpec) {
    const named = [spec.finding && namedFindings(spec.finding), spec.category && findingsInCategories(spec.category)];
    this.findings = named.filter((findings) => findings !== undefined);
    this.paths = spec.path?.map(pathPattern);
    this.operations = spec.operation;
    this.tools = spec.tool?.map(namePattern);
    this.targets = spec.target?.map(namePattern);
    const sites = spec.host?.flatMap(siteOf);
    this.sites = sites && new SiteIndex();
    for (const site of sites ?? []) this.sites?.add(site, 0);

    this.require('path', this.paths ?? (this.operations && [{ parts: [[]] }]));
    this.require('host', sites && [{ parts: sites.map(partsOfSite) }]);
    this.require('tool', this.tools);
    this.require('target', this.targets);
    for (const { ids } of this.findings) this.require('finding', [{ parts: ids.map((id) => [edge + id + edge]) }]);
  }

  get namesFiles(): boolean {
    return this.paths !== undefined || this.operations !== undefined;
  }

  hasOperation(file: FileResource): boolean {
    return this.operations?.includes(operationOf(file)) ?? true;
  }

  hasHost(host: Host): boolean {
    return this.sites?.find(host) !== undefined;
  }

  /** True if the key is not given. */
  fitsTool(tool: ToolAction | undefined): boolean {
    return this.tools?.some((pattern) => tool !== undefined && pattern.matchesTool(tool)) ?? true;
  }

  hasTarget(name: string): boolean {
    return this.targets?.some((pattern) => pattern.matches(name)) ?? false;
  }

  private require(field: Field, patterns: Parameters<typeof requirementOf>[1] | undefined): void {
    if (patterns) this.requirements.push(requirementOf(field, patterns));
  }
}

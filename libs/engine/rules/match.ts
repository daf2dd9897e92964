/** The keys of a rule's `match` that deny, ask and allow rules read alike. They differ in `command`. */
import type { ToolAction } from '#contract';
import type { FileResource } from '../guards/resources.js';
import type { Host } from '../guards/urls/host.js';
import { SiteIndex } from '../guards/urls/site-index.js';
import { readBlocklistRule } from '../guards/urls/site-rule.js';
import type { MatchSpec } from '../policy-spec.js';
import { edge, type Field, type Requirement } from './fields.js';
import { findingsNamed, findingsOfCategory, namePattern, type NamePattern } from './name-patterns.js';
import { pathPattern, type PathPattern } from './path-pattern.js';

export const operationOf = ({ access }: FileResource): string => (access === 'send' ? 'read' : access);

/** One of the patterns must match, in one of its ways. */
export const requirementOf = (
  field: Field,
  patterns: readonly { parts: readonly (readonly string[])[] }[],
): Requirement => patterns.flatMap((pattern) => pattern.parts.map((parts) => ({ field, parts })));

const siteOf = (value: string): string[] => {
  const read = readBlocklistRule(value);
  return 'rule' in read ? [read.rule] : [];
};

/** An address has many spellings, so only a name is looked for. */
const partsOfSite = (site: string): string[] => (/[:/]|^[\d.]+$/.test(site) ? [] : [site.replace(/^\*/, '') + edge]);

export class Match {
  readonly requirements: Requirement[] = [];
  /** For `finding` and for `category`, whichever are given: the ids of built-in rules. */
  readonly findings: readonly ReadonlySet<string>[];
  readonly paths: readonly PathPattern[] | undefined;
  readonly operations: readonly string[] | undefined;
  private readonly sites: SiteIndex | undefined;
  private readonly tools: readonly NamePattern[] | undefined;
  private readonly targets: readonly NamePattern[] | undefined;

  constructor(readonly spec: MatchSpec) {
    const named = [spec.finding?.flatMap(findingsNamed), spec.category?.flatMap(findingsOfCategory)];
    this.findings = named.flatMap((ids) => (ids ? new Set(ids) : []));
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
    for (const ids of this.findings) this.require('finding', [{ parts: [...ids].map((id) => [edge + id + edge]) }]);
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

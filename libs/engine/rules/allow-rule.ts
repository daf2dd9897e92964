/** An allow rule. It matches narrow: it clears only the findings that it names, where all of its keys are sure to hold. */
import { compiledOnce } from '../compiled-once.js';
import { AllowlistEntry, isBuiltin } from '../decision/allowlist-entry.js';
import { defaultRules, isDefault } from '../decision/rules.js';
import { rules as guardRules } from '../guards/rules.js';
import type { FileResource, UrlResource } from '../guards/resources.js';
import type { RuleSpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';
import { trimmed, type Requirement } from './fields.js';
import { hostsOf } from './hosts.js';
import { Match, operationOf, requirementOf } from './match.js';
import { Scope } from './scope.js';
import type { Subject } from './subject.js';

export const allowlistEntry = compiledOnce((text) => new AllowlistEntry(text));

export interface AllowSpec extends Omit<RuleSpec, 'id'> {
  readonly id?: string;
  /** In place of an id: the entry of `command_allowlist` that it stands for. */
  readonly entry?: string;
}

export class AllowRule {
  readonly requirements: readonly Requirement[];
  readonly scope: Scope;
  readonly match: Match;
  readonly commands: readonly AllowlistEntry[] | undefined;

  constructor(readonly spec: AllowSpec) {
    this.scope = new Scope(spec);
    this.match = new Match(spec.match);
    this.commands = spec.match.command?.map(allowlistEntry);
    // A finding that the policy itself made is not among the subject's own.
    const ofSubject = this.match.requirements.filter(([clue]) => clue?.field !== 'finding');
    const spelled = this.commands ? [requirementOf('words', this.commands)] : [];
    this.requirements = trimmed([...ofSubject, ...this.scope.requirements, ...spelled]);
  }

  /** Apart from its scope. */
  covers(hit: Hit, subject: Subject): boolean {
    const { match } = this;
    if (!match.findings.every((named) => named.has(hit.rule)) || !match.fitsTool(subject.situation.tool)) return false;
    if (!this.coversFiles(hit, subject) || !this.coversHosts(hit, subject) || !this.coversTarget(hit, subject))
      return false;
    const isNamed = this.namesResourceOf(hit, subject);
    if (this.commands) return this.commands.some((entry) => this.spells(entry, hit, isNamed, subject));
    const isGeneral = !match.namesFiles && !match.spec.host && !match.spec.tool;
    return isNamed || isGeneral || match.findings.length > 0;
  }

  /** Whether `path`, `host` or `tool` says what the finding is about. */
  private namesResourceOf(hit: Hit, subject: Subject): boolean {
    const { match } = this;
    const { rule, resource } = hit;
    if (resource?.kind === 'url') return match.spec.host !== undefined;
    if (resource)
      return isBuiltin(hit)
        ? (match.paths?.some((one) => one.covers(resource, subject.situation.root) && one.spellsOut(rule, resource)) ??
            false)
        : match.namesFiles;
    if (rule.id === defaultRules.tool.id || rule === guardRules.toolAsk) return match.spec.tool !== undefined;
    // A rule that also lets files be read or written is about where an agent works, and not about what it may lose.
    const onlyDeletes = match.paths !== undefined && match.operations?.join() === 'delete';
    return onlyDeletes && (rule.id === 'delete.recursive' || rule.id === 'delete.matches');
  }

  /** What another key has named, the command's own words need not spell out. */
  private spells(entry: AllowlistEntry, hit: Hit, isNamed: boolean, subject: Subject): boolean {
    const { resource, invocation, text, reason } = hit;
    const clears = (each: Hit) => entry.clears(each, (folder) => subject.staysInProject(folder));
    if (isNamed) return clears({ rule: defaultRules.command, invocation, text, reason });
    if (resource?.kind !== 'url') return clears(hit);
    const { hosts, isCertain } = hostsOf(resource);
    return isCertain && hosts.every(({ name }) => entry.mentions(name)) && clears(hit);
  }

  private coversFiles({ resource, rule }: Hit, { files, situation, invocation }: Subject): boolean {
    const { match } = this;
    if (!match.namesFiles) return true;
    // On another machine the same path is another file.
    if (match.paths && invocation?.remote && !match.spec.target) return false;
    const covers = (file: FileResource) =>
      match.hasOperation(file) && (match.paths?.some((pattern) => pattern.covers(file, situation.root)) ?? true);
    if (resource?.kind === 'file') return covers(resource);
    const touched = rule.category === 'delete' ? files.filter((file) => operationOf(file) === 'delete') : files;
    return touched.length > 0 && touched.every(covers);
  }

  private coversHosts({ resource }: Hit, { urls }: Subject): boolean {
    if (!this.match.spec.host) return true;
    const covers = (url: UrlResource) =>
      hostsOf(url).isCertain && hostsOf(url).hosts.every((one) => this.match.hasHost(one));
    return resource?.kind === 'url' ? covers(resource) : urls.length > 0 && urls.every(covers);
  }

  /** Of the program that goes there, only the default is cleared: `docker run --privileged` acts here. */
  private coversTarget(hit: Hit, { targets, ownTarget }: Subject): boolean {
    if (!this.match.spec.target) return true;
    const all = ownTarget && isDefault(hit.rule) && !hit.resource ? [...targets, ownTarget] : targets;
    return all.length > 0 && all.every(({ text, known }) => known && this.match.hasTarget(text));
  }
}

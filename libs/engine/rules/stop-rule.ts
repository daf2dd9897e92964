/** A deny or an ask rule. It matches wide: whatever may be what it names. */
import { isGuess } from '../command/guesses/rule.js';
import { compiledOnce } from '../compiled-once.js';
import type { Failure } from '../conditions/condition.js';
import { lineage } from '../decision/circumstances.js';
import { CommandPattern } from '../decision/command-pattern.js';
import { isTransparent } from '../decision/read-only.js';
import type { FileResource } from '../guards/resources.js';
import type { RuleSpec } from '../policy-spec.js';
import type { Hit } from '../rule.js';
import { trimmed, type Requirement } from './fields.js';
import { hostsOf } from './hosts.js';
import { Match, requirementOf } from './match.js';
import { Scope } from './scope.js';
import type { Subject } from './subject.js';
import type { Subjects } from './subjects.js';

const commandPattern = compiledOnce((text) => new CommandPattern(text));

/** One subject that a rule applies to. */
export interface Matched {
  readonly subject: Subject;
  /** The files that made it match, if the rule names any. */
  readonly files: readonly FileResource[];
  /** The first built-in finding that did. It is a guess only if no other did. */
  readonly finding?: Hit;
  readonly failed?: Failure;
  readonly context?: unknown;
}

/** An entry of a list and a rule differ only in how they word their findings. */
export type Wording = (matched: Matched) => Hit[];

export class StopRule {
  readonly requirements: readonly Requirement[];
  readonly scope: Scope;
  readonly match: Match;
  private readonly commands: readonly CommandPattern[] | undefined;

  constructor(
    spec: Omit<RuleSpec, 'id' | 'source'>,
    private readonly wording: Wording,
  ) {
    this.scope = new Scope(spec);
    this.match = new Match(spec.match);
    this.commands = spec.match.command?.map(commandPattern);
    const spelled = this.commands ? [requirementOf('spellings', this.commands)] : [];
    this.requirements = trimmed([...this.match.requirements, ...this.scope.requirements, ...spelled]);
  }

  /** `candidates` are those of the subjects that the index could not rule out. */
  hitsIn(candidates: readonly Subject[], subjects: Subjects): Hit[] {
    const matches = candidates.flatMap((subject) => this.tryOn(subject, subjects) ?? []);
    if (matches.length < 2) return matches.flatMap(this.wording);
    // A tool call and the commands in it are one finding, and so are a plain wrapper and what it starts.
    const [first] = matches;
    if (first?.subject === subjects.action && subjects.action.situation.tool && !this.match.namesFiles)
      return this.wording(first);
    const wrappers = new Set(
      matches.flatMap(({ subject: { invocation } }) =>
        invocation && !this.match.namesFiles ? lineage(invocation).slice(1).filter(isTransparent) : [],
      ),
    );
    return matches
      .filter(({ subject: { invocation } }) => !invocation || !wrappers.has(invocation))
      .flatMap(this.wording);
  }

  private tryOn(subject: Subject, subjects: Subjects): Matched | undefined {
    const { match, scope } = this;
    if (!match.fitsTool(subject.situation.tool) || !this.fitsCommand(subject, subjects)) return undefined;
    if (!match.findings.every((named) => subject.hits.some(({ rule }) => named.has(rule)))) return undefined;
    if (!this.fitsHost(subject) || !this.fitsTarget(subject, subjects)) return undefined;
    const files = match.namesFiles ? subject.files.filter((file) => this.fitsFile(file)) : [];
    if (match.namesFiles && files.length === 0) return undefined;

    const holds = scope.holds(subject);
    if (holds === false) return undefined;
    const named = subject.hits.filter(({ rule }) => match.findings[0]?.has(rule));
    const finding = named.find(({ rule }) => !isGuess(rule)) ?? named[0];
    return { subject, files, finding, failed: holds === true ? undefined : holds, context: scope.contextOf(subject) };
  }

  /** The whole text counts only for a pattern that matches none of the invocations in it. */
  private fitsCommand(subject: Subject, { texts, all }: Subjects): boolean {
    const fits = (pattern: CommandPattern, { candidate }: Subject) =>
      candidate !== undefined && pattern.matches(candidate);
    if (!texts.includes(subject)) return this.commands?.some((pattern) => fits(pattern, subject)) ?? true;
    const whole = subject.text.trim();
    return this.commands?.some((one) => one.matchesText(whole) && !all.some((other) => fits(one, other))) ?? false;
  }

  private fitsFile(file: FileResource): boolean {
    return this.match.hasOperation(file) && (this.match.paths?.some((pattern) => pattern.mayMatch(file)) ?? true);
  }

  private fitsHost({ urls }: Subject): boolean {
    if (!this.match.spec.host) return true;
    return urls
      .map(hostsOf)
      .some(({ hosts, resolved }) => [...hosts, ...resolved].some((one) => this.match.hasHost(one)));
  }

  /** `ssh` itself counts only if nothing is known of what it runs there, or `ssh prod ls` would not be read-only. */
  private fitsTarget(subject: Subject, subjects: Subjects): boolean {
    if (!this.match.spec.target) return true;
    const own = subject.ownTarget && !subjects.runsRemotely(subject) ? [subject.ownTarget] : [];
    return [...subject.targets, ...own].some(({ text }) => this.match.hasTarget(text));
  }
}

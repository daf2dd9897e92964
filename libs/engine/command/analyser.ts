/** The shell-neutral core: it hands texts to their readers and invocations to the programs that they name, within the limits. */
import type { Hit } from '../rule.js';
import type { CommandActivity } from './activity.js';
import { Budget } from './budget.js';
import { inspectVariable } from './code-variables.js';
import { readers } from './readers.js';
import type { Connection, Effect } from './effect.js';
import { DataFlow } from './data-flow.js';
import { folderChanges } from './folder-changes.js';
import { guessFrom } from './guesses/index.js';
import type { Invocation, Word } from './invocation.js';
import { LimitReached, limits, PAST_LIMIT, type Limit } from './limits.js';
import { commandRules } from './rules.js';
import { inspectUnknown, isSystemProgram, isWellKnownHelper } from './unknown-programs.js';
import type { Analyser, Source } from './reader.js';
import { InvocationReport } from './report.js';
import type { Language } from './program.js';
import { findProgram } from './programs/index.js';
import { initScript } from './programs/machine/services.js';
import { findRow } from './tables/index.js';

const WORD_COST = 16;
const TEXT_COST = 64;
const LIMITS_NAMED = 20;
const INIT_SCRIPT = /\/(?:init|rc)\.d\/[^/]+$/;

export class CommandAnalyser implements Analyser {
  readonly invocations: Invocation[] = [];
  readonly hits: Hit[] = [];
  readonly effects: Effect[] = [];
  readonly connections: Connection[] = [];
  readonly activities: CommandActivity[] = [];
  readonly targets = new Map<Invocation, Word>();
  readonly flow = new DataFlow();
  private inspected: Set<Word | ReadonlyMap<string, Word>> | undefined;
  private depth = 0;
  private line = 1;
  private linesPastLimit: Set<number> | undefined;
  readonly budget: Budget;

  constructor(private readonly command: string) {
    this.budget = new Budget(Math.min(command.length, limits.size), () => this.reportLimit('work'));
  }

  read(language: Language, source: Source): void {
    if (language === 'other' || this.budget.repeats(source.text)) return;
    this.attempt(source.line, () => {
      this.spend(TEXT_COST + source.text.length);
      this.nested(() => readers[language](source, this));
    });
  }

  run(invocation: Invocation): void {
    this.spend(WORD_COST * (invocation.args.length + 1));
    this.invocations.push(invocation);
    this.flow.inherit(invocation);
    const report = this.reportFor(invocation);
    report.opensRedirects();
    if (invocation.env.size > 0) this.inspectVariables(invocation.env, report);
    if (invocation.program !== '' || invocation.name.text !== '') {
      this.nested(() => {
        report.startsProgram();
        const program = INIT_SCRIPT.test(invocation.name.text)
          ? initScript
          : findProgram(invocation.program, invocation.shell);
        const earlier = this.hits.length;
        const firstEffect = this.effects.length;
        if (program) program.inspect?.(invocation, report);
        else inspectUnknown(invocation, report);
        this.judgeVerbs(invocation, program !== undefined, earlier);
        report.does(folderChanges(invocation, this.effects, firstEffect));
        report.runsTargets();
      });
    }
    report.fillsRedirects();
    report.checksSecrets();
  }

  reportFor(invocation: Invocation): InvocationReport {
    return new InvocationReport(this, invocation);
  }

  isHarmlessHelper(invocation: Invocation): boolean {
    const { program, name, shell } = invocation;
    if (!isSystemProgram(name.text)) return name.text === '';
    return isWellKnownHelper(program) || findProgram(program, shell)?.readOnly?.(invocation) === true;
  }

  syntaxError(source: Source, message: string, line = source.line): void {
    if (source.tentative) return;
    this.hit({
      rule: commandRules['opaque.syntax'],
      reason: `Has a syntax error (${message}), so what would run cannot be known.`,
      text: source.text,
      line,
      invocation: source.parent,
    });
  }

  hit(hit: Hit): void {
    this.hits.push(hit);
  }

  nested<T>(read: () => T): T {
    if (this.depth >= limits.nesting) throw new LimitReached('nesting');
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  spend(work: number): void {
    this.budget.spend(work);
  }

  attempt(line: number, read: () => void): boolean {
    const outer = this.line;
    this.line = line;
    try {
      read();
      return true;
    } catch (error) {
      // A parser that runs out of stack has met the limit on nesting by another road.
      if (!(error instanceof LimitReached || error instanceof RangeError)) throw error;
      if (!(error instanceof LimitReached))
        this.reportLimit('nesting', line, error.message.includes('call stack') ? undefined : error);
      else if (error.limit !== 'work') this.reportLimit(error.limit);
      return false;
    } finally {
      this.line = outer;
    }
  }

  reportLimit(limit: Limit, line = this.line, fault?: RangeError): void {
    const lines = (this.linesPastLimit ??= new Set());
    if (lines.has(line) || lines.size >= LIMITS_NAMED) return;
    lines.add(line);
    const reason = `The command ${PAST_LIMIT[limit]}, so not all of it was checked.`;
    this.hit({ rule: commandRules['opaque.limit'], reason, text: this.command, line, ...(fault && { fault }) });
  }

  /** Ruleset 2 adds what a row lists, or else a guess, unless the hits from `earlier` on already say as much. */
  private judgeVerbs(invocation: Invocation, isKnown: boolean, earlier: number): void {
    const listed = findRow(invocation.program)?.judge(invocation);
    if (listed === 'harmless') return;
    const found = listed ? { ...listed, rule: commandRules[listed.rule] } : guessFrom(invocation, isKnown);
    if (!found) return;
    const saysAsMuch = ({ rule, invocation: other }: Hit) =>
      !listed || (other === invocation && (rule.category === found.rule.category || rule.verdict === 'deny'));
    if (this.hits.slice(earlier).some(saysAsMuch)) return;
    const { text, line, remote } = invocation;
    this.hit({ ...found, text, line, invocation, outward: remote || undefined, ruleset: 2 });
  }

  /** Each assignment is judged once, on the first program that gets it. */
  private inspectVariables(env: ReadonlyMap<string, Word>, report: InvocationReport): void {
    const inspected = (this.inspected ??= new Set());
    if (inspected.has(env)) return;
    inspected.add(env);
    this.spend(4 * env.size);
    const fresh = [...env].filter(([, value]) => !inspected.has(value));
    for (const [, value] of fresh) inspected.add(value);
    for (const [name, value] of fresh) inspectVariable(name, value, env, report);
  }
}

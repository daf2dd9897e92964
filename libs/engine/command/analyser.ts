/** The shell-neutral core: it hands texts to their readers and invocations to their tools, within the limits. */
import type { Hit } from '../rule.js';
import { readBash } from './bash/index.js';
import { dialectReaders } from './dialects.js';
import type { Effect } from './effect.js';
import { Flow } from './flow.js';
import type { Invocation, Word } from './invocation.js';
import { LimitReached, limits } from './limits.js';
import type { Source } from './reader.js';
import { InvocationReport, type Core } from './report.js';
import { coreRules } from './rules.js';
import type { Language } from './tool.js';
import { toolFor } from './tools/index.js';

export class CommandAnalyser implements Core {
  readonly invocations: Invocation[] = [];
  readonly hits: Hit[] = [];
  readonly effects: Effect[] = [];
  readonly flow = new Flow();
  private depth = 0;
  private work = 0;

  read(language: Language, source: Source): void {
    const reader = language === 'bash' ? readBash : dialectReaders[language];
    this.spend(source.text.length);
    if (reader) this.nested(() => reader(source, this));
    else this.syntaxError(source, `no reader for ${language}`);
  }

  run(invocation: Invocation): void {
    this.spend(16 * (invocation.args.length + 1));
    this.invocations.push(invocation);
    const report = this.reportFor(invocation);
    this.nested(() => toolFor(invocation.program, invocation.shell)?.inspect(invocation, report));
    for (const { access, target } of invocation.redirects) {
      if (access === 'read') report.reads(target);
      else report.writes(target);
    }
  }

  reportFor(invocation: Invocation): InvocationReport {
    return new InvocationReport(this, invocation);
  }

  outputOf(invocation: Invocation): Word | undefined {
    return this.flow.outputOf(invocation);
  }

  syntaxError(source: Source, message: string, line = source.line): void {
    this.hit({
      rule: coreRules.syntax,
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
    this.work += work;
    if (this.work > limits.work) throw new LimitReached('work');
  }
}

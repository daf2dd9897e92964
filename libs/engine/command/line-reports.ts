/** Lets the reader of a language that has no invocations of its own say on which line of a script a finding is. */
import { partOf, type Invocation } from './invocation.js';
import { lineCounter } from './lines.js';
import type { Report } from './program.js';
import type { Analyser, Source } from './reader.js';

export interface Reporter {
  readonly report: Report;
  readonly invocation: Invocation;
}

/** In a file, each line stands in for the program that runs it. Text within a command is reported on that program. */
export class LineReports {
  private readonly byLine = new Map<number, Reporter>();
  private readonly lineAt;
  private lines: string[] | undefined;

  constructor(
    private readonly source: Source,
    private readonly runner: Invocation,
    private readonly analyser: Analyser,
  ) {
    this.lineAt = lineCounter(source.text, 1);
  }

  get all(): Iterable<Reporter> {
    return this.byLine.values();
  }

  at(offset: number): Reporter {
    const line = this.source.path === undefined ? undefined : this.lineAt(offset);
    let reporter = this.byLine.get(line ?? 0);
    if (!reporter) {
      const invocation = line === undefined ? this.runner : this.run(line);
      this.byLine.set(line ?? 0, (reporter = { invocation, report: this.analyser.reportFor(invocation) }));
    }
    return reporter;
  }

  private run(line: number): Invocation {
    const text = (this.lines ??= this.source.text.split('\n'))[line - 1]?.trim() ?? '';
    const invocation = { ...partOf(this.runner, text), input: this.runner.input, line };
    this.analyser.run(invocation);
    return invocation;
  }
}

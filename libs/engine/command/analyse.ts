/** Finds everything that a command would run and do. It knows no policy. */
import type { CommandAction, Shell } from '#contract';
import type { Hit } from '../rule.js';
import { CommandAnalyser } from './analyser.js';
import type { Effect } from './effect.js';
import { literal, type Invocation } from './invocation.js';
import { LimitReached, limits } from './limits.js';
import { resolvePath } from './paths.js';
import type { Source } from './reader.js';
import { coreRules } from './rules.js';
import { bareSql, statementPrograms } from './sql/bare.js';

export interface Analysis {
  /** In the order in which they would run. One with an empty `program` only redirects, as `> file` does. */
  readonly invocations: readonly Invocation[];
  readonly hits: readonly Hit[];
  readonly effects: readonly Effect[];
}

const NO_VARIABLES = new Map<string, never>();

const PAST_LIMIT: Record<keyof typeof limits, string> = {
  size: `is longer than ${limits.size / 1024} KiB`,
  nesting: 'is nested too deeply',
  expansion: `has a word that expands to more than ${limits.expansion} words`,
  heredocs: `has more than ${limits.heredocs} heredocs on one line`,
  work: 'expands to more text than can be checked',
};

export function analyse({ command, shell = 'bash', cwd }: CommandAction): Analysis {
  const analyser = new CommandAnalyser(command.length);
  const tooLong = command.length > limits.size;
  try {
    const source = {
      text: tooLong ? wholeWords(command.slice(0, limits.size)) : command,
      cwd: cwd ? resolvePath(cwd, undefined, shell !== 'bash') : undefined,
      env: NO_VARIABLES,
      remote: false,
      line: 1,
    };
    analyser.read(shell, source);
    if (bareSql(source.text)) readAsSql(analyser, source, shell);
    if (tooLong) throw new LimitReached('size');
  } catch (error) {
    // A parser that runs out of stack has met the same limit by another road.
    if (!(error instanceof LimitReached || error instanceof RangeError)) throw error;
    const limit = tooLong ? 'size' : error instanceof LimitReached ? error.limit : 'nesting';
    analyser.hit({
      rule: coreRules.limit,
      reason: `The command ${PAST_LIMIT[limit]}, so not all of it was checked.`,
      text: command,
      ...(error instanceof RangeError && !error.message.includes('call stack') && { fault: error }),
    });
  }
  return analyser;
}

/**
 * SQL with no client around it. What a shell would make of the text still counts, so that nothing can hide behind a
 * statement, but not the shell's complaint about its syntax nor its line-by-line view of the statements.
 */
function readAsSql(analyser: CommandAnalyser, source: Source, shell: Shell): void {
  const misread = ({ rule, invocation }: Hit) =>
    rule === coreRules.syntax
      ? !invocation
      : invocation?.program === 'truncate' || statementPrograms.includes(invocation?.program ?? '');
  for (const hit of analyser.hits.splice(0)) if (!misread(hit)) analyser.hit(hit);
  const client: Invocation = { ...source, program: 'sql', name: literal('sql'), args: [], redirects: [], shell };
  analyser.run(client);
  analyser.read('sql', { ...source, parent: client });
}

/** A word cut in two could read as another: `/tmp/x` as `/`. */
const wholeWords = (text: string): string => text.slice(0, Math.max(text.lastIndexOf(' '), text.lastIndexOf('\n'), 0));

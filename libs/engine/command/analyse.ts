/** Finds everything that a command would run and do. It knows no policy. */
import type { CommandAction, Shell } from '#contract';
import type { Hit } from '../rule.js';
import type { CommandActivity } from './activity.js';
import { CommandAnalyser } from './analyser.js';
import type { Connection, Effect } from './effect.js';
import { literal, type Invocation, type Word } from './invocation.js';
import { limits } from './limits.js';
import { lineCounter } from './lines.js';
import { resolvePath } from './paths.js';
import type { Language } from './program.js';
import type { Source } from './reader.js';
import { bareSql, statementPrograms } from './sql/bare.js';
import { resemblesPython } from './guess-language.js';

export interface Analysis {
  /** In the order in which they would run. One with an empty `program` only redirects, as `> file` does. */
  readonly invocations: readonly Invocation[];
  readonly hits: readonly Hit[];
  readonly effects: readonly Effect[];
  readonly connections: readonly Connection[];
  readonly activities: readonly CommandActivity[];
  /** For each program that runs commands elsewhere: the host, container or pod. */
  readonly targets: ReadonlyMap<Invocation, Word>;
}

const NO_VARIABLES = new Map<string, never>();

/** Text past the limit on size is still searched for denials up to here, which is all that a request can hold. */
const LONGEST_READ = 2 * limits.size;

/** Text that `isTyped` into a running program counts only where it reads as code. */
export function analyse({ command, shell = 'bash', cwd }: CommandAction, isTyped = false): Analysis {
  const source = {
    text: command.length > LONGEST_READ ? wholeWords(command.slice(0, LONGEST_READ)) : command,
    cwd: cwd ? resolvePath(cwd, undefined, shell !== 'bash') : undefined,
    env: NO_VARIABLES,
    remote: false,
    tentative: isTyped,
    line: 1,
  };
  const analyser = new CommandAnalyser(command);
  analyser.read(shell, source);
  if (isTyped && resemblesPython(source.text)) analyser.attempt(1, () => readIn('python', analyser, source, shell));
  if (bareSql(source.text)) analyser.attempt(1, () => readAsSql(analyser, source, shell));
  if (command.length > limits.size) analyser.reportLimit('size', lineCounter(command, 1)(limits.size));
  return analyser;
}

/** A part of a file that runs in a process of its own: all of a script, or one line of a recipe. */
export type Piece = Pick<Source, 'text' | 'line' | 'cwd' | 'path'>;

export function analyseScript(
  language: Language,
  pieces: readonly Piece[],
  { parent, args, tentative }: Pick<Source, 'args' | 'tentative'> & { readonly parent: Invocation },
): Analysis {
  const analyser = new CommandAnalyser(pieces.map(({ text }) => text).join('\n'));
  const path = pieces[0]?.path;
  const env = language === 'bash' && path ? new Map([...parent.env, ['BASH_SOURCE', literal(path)]]) : parent.env;
  for (const { text, line, cwd } of pieces)
    analyser.read(language, { text, cwd, env, remote: parent.remote, tentative, line, parent, args, path });
  return analyser;
}

/**
 * SQL with no client around it. What a shell would make of the text still counts, so that nothing can hide behind a
 * statement, but not the shell's complaint about its syntax nor its line-by-line view of the statements.
 */
function readAsSql(analyser: CommandAnalyser, source: Source, shell: Shell): void {
  const misread = ({ rule, invocation }: Hit) =>
    rule.id === 'opaque.syntax'
      ? !invocation
      : invocation?.program === 'truncate' || statementPrograms.includes(invocation?.program ?? '');
  for (const hit of analyser.hits.splice(0)) if (!misread(hit)) analyser.hit(hit);
  readIn('sql', analyser, source, shell);
}

/** As if the text had been given to that language's own program. */
function readIn(program: 'python' | 'sql', analyser: CommandAnalyser, source: Source, shell: Shell): void {
  // A grant covers an invocation with its input. Without that, one would cover all code of this language.
  const input = { kind: 'text', text: literal(source.text) } as const;
  const client: Invocation = { ...source, program, name: literal(program), args: [], redirects: [], input, shell };
  analyser.run(client);
  analyser.read(program, { ...source, parent: client });
}

/** A word cut in two could read as another: `/tmp/x` as `/`. */
const wholeWords = (text: string): string => text.slice(0, Math.max(text.lastIndexOf(' '), text.lastIndexOf('\n'), 0));

/** What a command could change, whatever any policy would say about it. */
import { analyse } from '../command/analyse.js';
import { codeLoaders, fileRedirects, isInstalled } from './circumstances.js';
import { unvouched } from './read-only.js';

/** An invocation that is not known to be read-only. */
export interface Change {
  /** An installed program goes by its base name. */
  readonly words: readonly string[];
  /** Its words tell all: none is unknown, no variable loads code into it, and it redirects to no file. */
  readonly isSpelledOut: boolean;
  /** The program that starts it, if any. */
  readonly startedBy?: string;
  /** It starts programs that are judged in their own right. */
  readonly startsOthers: boolean;
  /** The ids of the built-in rules that it falls under. */
  readonly rules: readonly string[];
}

export function changesOf(command: string): Change[] {
  const analysis = analyse({ kind: 'command', command });
  const { invocations, hits } = analysis;
  const unread = hits.filter(({ invocation }) => !invocation).map(({ rule }) => rule.id);
  if (unread.length > 0) return [{ words: [], isSpelledOut: false, startsOthers: false, rules: unread }];

  const changing = new Set([...unvouched(analysis), ...hits.flatMap(({ invocation }) => invocation ?? [])]);
  return [...changing].map((invocation) => {
    const { name, program, args } = invocation;
    return {
      words: [isInstalled(invocation) ? program : name.text, ...args.map(({ text }) => text)],
      isSpelledOut:
        [name, ...args].every(({ known }) => known) &&
        codeLoaders(invocation).length === 0 &&
        fileRedirects(invocation).every(({ access }) => access === 'read'),
      startedBy: invocation.parent?.program,
      startsOthers: invocations.some(({ parent }) => parent === invocation),
      rules: hits.filter((hit) => hit.invocation === invocation).map(({ rule }) => rule.id),
    };
  });
}

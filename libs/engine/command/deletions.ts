/** Says exactly what a delete takes, as paths in which only `*` and the like stand for what is not known. */
import type { Activity } from '#contract';
import { ANY_PATH } from './activity.js';
import type { DataFlow } from './data-flow.js';
import type { Word } from './invocation.js';

/** How a search spells its matches. */
const MATCHES = /(?<=^|\/)\*\*\/[^/]+$/;
/** `link/..` is not the folder that holds the link. */
const CLIMBS_BACK = /[^./\\][/\\]+\.\.(?:[/\\]|$)/;
const NAMES_TEMPORARY = /^(?:mktemp|date|uuidgen)$/;
/** GNU and BSD take different options, so scripts try both. */
const EITHER_MKTEMP = /^\$\((mktemp[^|()]*) \|\| mktemp[^|()]*\)/;

export function deletionsOf(word: Word, path: string, flow: DataFlow): Activity[] {
  const deletes = (each: string): Activity => ({ kind: 'deletes', path: each });
  const isMatch = !word.known && MATCHES.test(word.text);
  const isComputed = !isMatch && word.from?.some(({ program }) => !NAMES_TEMPORARY.test(program)) && !word.known;
  if (isComputed || CLIMBS_BACK.test(word.text)) return [deletes(ANY_PATH)];
  if (!isMatch) return [deletes(path.replace(EITHER_MKTEMP, '$($1)'))];
  const [search, more] = word.from ?? [];
  const names = word.names ?? (search && !more ? flow.outputOf(search)?.names : undefined);
  return (names ?? ['*']).map((name) => deletes(path.replace(MATCHES, () => `**/${name}`)));
}

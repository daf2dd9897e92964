/** What a session remembers of one action that has run. */
import { MAX_NOTED_ACTIVITIES, type Activity, type Note } from '#contract';
import { ANY_PATH, type Save } from '../command/activity.js';
import type { Found } from '../decision/find.js';
import type { FindingSet } from '../decision/finding-set.js';
import { holding, wordsOf } from '../guards/tool-names.js';
import { lasting } from '../own-work/lasting.js';
import { isExact } from '../own-work/places.js';
import { leavesMachine } from '../rules/hosts.js';
import { topics } from './memory.js';
import { mayBeRun, ScriptNotes } from './script-notes.js';

/** Writes of one action that are remembered. */
const MOST_SAVES = 32;
const LONGEST_FOLDERS_NOTE = 8192;

const searchesTheWeb = holding('web_?search|search_web|scrape|crawl|brave|tavily|exa|perplexity');

export const DENIED: readonly Note[] = [{ topic: topics.denied }];

export function notesOn(found: Found, findings: FindingSet): Note[] {
  const { inquiry, hits, scripts } = found;
  const { saves, versions, outbound } = scripts;
  const leavesNothing =
    saves.length + scripts.activities.length + versions.length + outbound.length + hits.length === 0;
  if (leavesNothing && inquiry.request.action.kind === 'command' && found.effects.every(({ kind }) => kind === 'read'))
    return [];

  const writer = new ScriptNotes(inquiry, findings);
  const notes = savesOf(found).map((save) => writer.of(save));

  const changes = scripts.activities.flatMap((activity) => lasting(activity, inquiry.place) ?? []);
  const isTooMuch = changes.length > MAX_NOTED_ACTIVITIES || JSON.stringify(changes).length > LONGEST_FOLDERS_NOTE;
  const activities: Activity[] = isTooMuch ? [{ kind: 'brings', path: ANY_PATH }] : changes;
  if (changes.length > 0)
    notes.push({ topic: topics.folders, activities: activities.map((each) => writer.masked(each)) });

  for (const category of new Set(hits.map(({ rule }) => rule.category)))
    notes.push({ topic: topics.category(category) });
  if (readsTheWeb(found)) notes.push({ topic: topics.fetched });
  return notes;
}

function readsTheWeb({ inquiry: { request }, scripts, resources }: Found): boolean {
  const { action } = request;
  if (action.kind === 'tool' && searchesTheWeb.test(wordsOf(`${action.server} ${action.name}`))) return true;
  return scripts.outbound.length > 0 || resources().some((each) => each.kind === 'url' && leavesMachine(each));
}

/**
 * An approval's answer tells whether the action ran or was denied. The answer at a host's own prompt is never known, so of
 * such an ask only what can make later verdicts stricter is kept.
 */
export function notesOfAsk(notes: readonly Note[], isAnswerKnown: boolean): readonly Note[] {
  if (isAnswerKnown) return [...notes, ...DENIED];
  return notes.map(({ topic, script, activities }) => ({
    topic,
    script: script && { ...script, adds: true },
    activities: activities?.filter(({ kind }) => kind === 'brings' || kind === 'links' || kind === 'unstashes'),
  }));
}

/** Each file's writes since the last that replaced it. One whose text is not known, as by `sed -i`, still ends its grants. */
function savesOf({ scripts: { saves }, effects }: Found): Save[] {
  const byPath = new Map<string, Save[]>();
  for (const save of saves)
    byPath.set(save.path, save.replaces ? [save] : [...(byPath.get(save.path)?.slice(-MOST_SAVES) ?? []), save]);
  for (const effect of effects) {
    if (effect.kind !== 'write' || effect.invocation.remote || effect.glob || byPath.has(effect.path)) continue;
    byPath.set(effect.path, [{ kind: 'saves', path: effect.path, replaces: false }]);
  }
  const all = [...byPath.values()].flat().filter(({ path }) => isExact(path) && mayBeRun(path));
  const isBlind = ({ text }: Save) => Number(text === undefined);
  return all.length > MOST_SAVES
    ? all.toSorted((one, other) => isBlind(one) - isBlind(other)).slice(0, MOST_SAVES)
    : all;
}

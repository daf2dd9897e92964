/** What a file action or a tool call does to folders and scripts, in the terms in which a command's doings are told. */
import type { DecisionRequest } from '#contract';
import type { CommandActivity } from '../command/activity.js';
import type { Guarded } from '../guards/actions.js';
import { normalisePath } from '../guards/paths/path.js';
import { isRecord } from '../guards/secrets/json.js';
import { holding, wordsOf } from '../guards/tool-names.js';
import { isWithin } from '../own-work/places.js';

const moves = holding('move|mv|rename');
const links = holding('link|symlink|ln');
const makesFolder = holding('(?:create|make|new)_(?:dir|directory|folder)|mkdir');

export function activitiesOf({ action, context }: DecisionRequest, { hits, resources }: Guarded): CommandActivity[] {
  const losses = hits.flatMap((hit) => hit.losses ?? []);
  if (action.kind === 'file' && action.operation === 'write') {
    const { content: text, cwd } = action;
    const replaces = text !== undefined && action.replaces === undefined;
    const paths = new Set([action.path, action.real_path ?? action.path].map((path) => normalisePath(path, cwd)));
    const absent = context?.absent?.map((folder) => normalisePath(folder, cwd)) ?? [];
    return [...paths].flatMap((path): CommandActivity[] => [
      ...absent.filter((folder) => isWithin(path, folder)).map((folder) => ({ kind: 'makes', path: folder }) as const),
      { kind: 'saves', path, text, replaces, cwd: cwd && normalisePath(cwd) },
    ]);
  }
  if (action.kind !== 'tool') return losses;

  const tool = wordsOf(action.name);
  const { content } = isRecord(action.arguments) ? action.arguments : {};
  const text = typeof content === 'string' ? content : undefined;
  const kind = moves.test(tool) ? 'brings' : links.test(tool) ? 'links' : makesFolder.test(tool) ? 'makes' : undefined;
  const written = resources.flatMap((file) => (file.kind === 'file' && file.access === 'write' ? file.path : []));
  const replaces = text !== undefined && !tool.includes('append');
  return [
    ...losses,
    ...written.map((path): CommandActivity => (kind ? { kind, path } : { kind: 'saves', path, text, replaces })),
  ];
}

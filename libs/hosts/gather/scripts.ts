/** Reads the scripts that an action would run, and those that they would run in turn. */
import type { MAX_SENT_FILES } from '#contract';
import { needsOf, within, type Needs } from '#engine';
import { onDisk, targetAt } from './disk.js';
import type { Inquiry } from './inquiry.js';
import { roomBeside, sendableFile, sizeAsJson, type SendableFile } from './sendable-file.js';

export interface ReadScripts {
  /** By the path as the engine spells it. */
  readonly scripts: ReadonlyMap<string, SendableFile>;
  readonly needs: Needs;
  /** Whether `needs` covers the text of them all. */
  readonly isComplete: boolean;
}

/** Importing the value would load zod. */
const mostFiles: typeof MAX_SENT_FILES = 32;
const mostRounds = 6;
/** About half a second. */
const effort = 2_000_000;

/** Throws if the action alone is too costly to read. */
export function readScripts({ action, place, until }: Inquiry): ReadScripts {
  const scripts = new Map<string, SendableFile>();
  const ask = () => {
    const files = Object.fromEntries([...scripts].map(([path, { content }]) => [path, { content }]));
    return within(effort, () => needsOf({ action, files }));
  };
  // A tool does not say where it runs, so its server is taken to be in the agent's folder.
  const located = (path: string) => onDisk(path, action.kind === 'tool' ? place.folder : undefined) ?? '';
  let room = roomBeside(action);
  let needs = ask();
  if (!needs) throw new Error('The action is too long to be read.');

  for (let round = 1; ; round++) {
    const known = scripts.size;
    for (const candidates of needs.scripts) {
      const path = candidates.find((each) => each.length <= 4096 && targetAt(located(each))?.isFile());
      if (path === undefined || scripts.has(path)) continue;
      if (scripts.size === mostFiles) return { scripts, needs, isComplete: false };
      const file = sendableFile(located(path), room);
      if (file) scripts.set(path, file);
      room -= sizeAsJson(file?.content ?? '');
    }
    if (scripts.size === known) return { scripts, needs, isComplete: true };
    const more = round < mostRounds && Date.now() < until ? ask() : undefined;
    if (!more) return { scripts, needs, isComplete: false };
    needs = more;
  }
}

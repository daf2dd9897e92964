/** Follows a shell that keeps its folder from one call to the next, for a host that does not say where it is. */
import { accessSync, constants, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Client } from '#client';
import type { CommandAction } from '#contract';
import { expandHome, followLinks, reasonOf, replaceFile, statsOf } from '#files';
import { forgetOldSessions } from './session-files.js';

/** A change of folder that a command may have made. The hook never learns whether it succeeded. */
interface Move {
  readonly from: string;
  readonly to: string;
}

interface State {
  readonly moves: readonly Move[];
  /** Where the last command with a folder of its own ended. Some versions of the host stay there. */
  readonly visits: readonly Move[];
}

const maxFolders = 16;
const unknownFolder = '$PWD';

const unique = (folders: string[]): string[] => [...new Set(folders)];

function canEnter(folder: string): boolean {
  try {
    accessSync(`${expandHome(folder)}/.`, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A folder that is not on this disk was not entered, unless the shell is in a container or on another machine. */
function endsOf(moves: readonly Move[]): string[] {
  const made = moves.filter(({ to }) => canEnter(to));
  const ends = made.length > 0 ? made.map(({ to }) => followLinks(expandHome(to))) : moves.map(({ to }) => to);
  const stayed = moves.filter((move) => !made.includes(move) && canEnter(move.from)).map(({ from }) => from);
  return unique([...ends, ...stayed]);
}

const mayMove = (command: string): boolean => /\b(?:cd|pushd|popd|eval)\b/.test(command.replace(/\\\n|['"\\]/g, ''));

/** The engine knows every way to change folder, so a dry run is asked what `pwd` could print after the command. */
async function foldersAfter(client: Client, action: CommandAction, signal: AbortSignal): Promise<string[]> {
  const marker = `: folder-${Math.random().toString(36).slice(2, 8)} `;
  const command = `${action.command}\n\n${marker}"$(pwd)"`;
  const { trace } = await client.evaluate({ action: { ...action, command } }, { signal });
  const words = trace.commands.filter((line) => line.startsWith(marker)).map((line) => line.slice(marker.length));
  const folders = words.map((word) => word.replace(/^'(.*)'$/s, '$1').replaceAll(`'"'"'`, "'"));
  // The last reading is the one in which the most went as the agent meant it.
  return (folders.length > 0 ? folders : [unknownFolder])
    .map((to) => (to.includes('$') ? unknownFolder : to))
    .reverse();
}

export class ShellSession {
  /** Where it may be, the likeliest first. */
  readonly folders: readonly string[];
  private readonly state: State;
  private next: State | undefined;

  constructor(
    private readonly file: string,
    start: string,
  ) {
    this.state = this.load() ?? { moves: [{ from: start, to: start }], visits: [] };
    this.folders = unique([this.state.moves, this.state.visits].flatMap(endsOf));
  }

  /** Works out where a command would leave it. `readings` are that command in each folder that it may run in. */
  async predict(client: Client, readings: CommandAction[], hasOwnFolder: boolean, signal: AbortSignal): Promise<void> {
    const moving = readings.some(({ command }) => mayMove(command));
    if (!moving && !hasOwnFolder) return;
    const each = readings.map(async (action) => {
      const { cwd: from = unknownFolder } = action;
      const ends = moving ? await foldersAfter(client, action, signal) : [from];
      // `cd -` is among the moves whose end is not known.
      const earlier = ends.includes(unknownFolder) ? this.state.moves.map((move) => move.from) : [];
      return unique([...ends, ...earlier]).map((to) => ({ from, to }));
    });
    const moves = (await Promise.all(each)).flat();
    if (unique(moves.map(({ to }) => to)).length > maxFolders)
      throw new Error(
        `The terminal could end in any of more than ${maxFolders} folders. Run "cd" by itself, with an absolute path.`,
      );
    this.next = hasOwnFolder ? { ...this.state, visits: moves } : { moves, visits: [] };
  }

  /** Once the command has been let through. */
  commit(): void {
    if (!this.next) return;
    const folder = dirname(this.file);
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (!statsOf(this.file)) forgetOldSessions(folder);
      replaceFile(this.file, JSON.stringify(this.next));
    } catch (cause) {
      throw new Error(`Cannot note the terminal's folder in ${folder}: ${reasonOf(cause)}. Make it writable.`, {
        cause,
      });
    }
  }

  private load(): State | undefined {
    if (!statsOf(this.file)) return undefined;
    try {
      return JSON.parse(readFileSync(this.file, 'utf8'));
    } catch (cause) {
      throw new Error(`Cannot read the terminal's folder from ${this.file}. Start a new session.`, { cause });
    }
  }
}

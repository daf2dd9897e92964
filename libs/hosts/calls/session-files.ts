/** The files in which the hook remembers something of a session from one call to the next. */
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf } from '#files';

const keptFor = 30 * 24 * 3600 * 1000;

export const sessionFile = (stateFolder: string, kind: string, session: string, extension: string): string =>
  join(stateFolder, kind, `${encodeURIComponent(session.toWellFormed()).slice(-200)}.${extension}`);

export function forgetOldSessions(folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name)))
    if (Date.now() - (statsOf(file)?.mtimeMs ?? 0) > keptFor) rmSync(file, { force: true });
}

/** The other files that a path may name for a host than for the engine, which reads it as a shell would. */
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { hermesRoot } from '../hermes/home.js';
import { expandHome, followLinks } from '../../platform/files/links.js';

/**
 * Hosts cancel `..` before they look at the disk, and expand no variable, so `$X/../a` and `link/../a` are plain `a`.
 * Undefined if the engine comes to the same file.
 */
function cancelled(path: string, cwd: string): string | undefined {
  if (!/(?:^|[/\\])\.\.(?:[/\\]|$)/.test(path)) return undefined;
  const plain = resolve(expandHome(cwd), path);
  const real = followLinks(plain);
  const isOtherLink = real !== plain && real !== followLinks(isAbsolute(path) ? path : cwd + sep + path);
  return isOtherLink || /^~|[$%]/.test(path) ? plain : undefined;
}

/** The folders that a variable moves, under the names by which the engine protects what is in them. */
function movedFolders(): [folder: string | undefined, usualName: string][] {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, COPILOT_HOME, HERMES_HOME, XDG_CONFIG_HOME } = process.env;
  return [
    [CLAUDE_CONFIG_DIR, '.claude'],
    [CODEX_HOME, '.codex'],
    [COPILOT_HOME, '.copilot'],
    [HERMES_HOME && hermesRoot(), '.hermes'],
    [XDG_CONFIG_HOME, '.config'],
  ];
}

/** For a file in a moved folder, where it would usually be. */
export function usualPathOf(path: string, cwd = homedir()): string | undefined {
  for (const [folder, usualName] of movedFolders()) {
    if (!folder || resolve(folder).endsWith(sep + usualName)) continue;
    const inside = relative(followLinks(resolve(folder)), followLinks(resolve(expandHome(cwd), expandHome(path))));
    if (inside.split(sep)[0] !== '..' && !isAbsolute(inside)) return join('~', usualName, inside);
  }
  return undefined;
}

/** The path as it was written, first. Some hosts trim it. */
export function spellingsOf(written: string, cwd: string): string[] {
  const spellings = [written, written.trim()].flatMap((path) => [path, cancelled(path, cwd), usualPathOf(path, cwd)]);
  return [...new Set(spellings)].filter((path): path is string => Boolean(path));
}

/** `context.links`: the symbolic links behind which a delete would reach something other than it seems to. */
import { homedir, tmpdir } from 'node:os';
import { sep } from 'node:path';
import { hasWildcard } from '#engine';
import { entryAt, isUnder, onDisk, upFrom } from './disk.js';
import type { Inquiry } from './inquiry.js';
import { matchesOf } from './wildcards.js';

/** The contract's limit. */
const mostLinks = 64;

export const temporaryFolders = (): string[] => [
  ...new Set([tmpdir(), '/tmp', '/var/tmp', '/dev/shm', '/private/tmp', '/private/var/tmp']),
];

const isLink = (path: string): boolean => entryAt(path)?.isSymbolicLink() === true;

/** The engine compares text, so a wildcard that matches a link, or that has too many matches, is listed itself. */
function linksTo(path: string, root: string, until: number): string[] {
  const steps = upFrom(path).filter((step) => step !== root && isUnder(step, root));
  return steps.flatMap((step) => {
    if (!hasWildcard(step.slice(root.length))) return isLink(step) ? step : [];
    const links = hasWildcard(root) ? undefined : matchesOf(step, until)?.filter(isLink);
    return links?.length === 0 ? [] : [step, ...(links ?? []).slice(0, 8)];
  });
}

/** A link that leads to the workspace itself does not count. Throws if there are too many. */
export function linksOnTheWay(lost: readonly string[], { place, until }: Inquiry): string[] {
  const roots = [place.workspace?.path ?? [], temporaryFolders()].flat();
  const links = lost.flatMap((written) => {
    const path = onDisk(written);
    const root = path && roots.find((each) => isUnder(path, each));
    if (!path || !root) return [];
    const respell = (link: string) =>
      written.startsWith('~') && isUnder(link, homedir()) ? `~${link.slice(homedir().length)}` : link;
    return linksTo(path, root, until).map((link) => respell(link).replaceAll(sep, '/'));
  });
  const unique = [...new Set(links)];
  if (unique.length > mostLinks) throw new Error('There are too many links to list.');
  return unique;
}

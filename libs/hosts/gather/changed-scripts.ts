/** Which scripts are not as their project or their installer left them. */
import { homedir } from 'node:os';
import { relative, sep } from 'node:path';
import { followLinks } from '#files';
import { bytesOf, isUnder, targetAt } from './disk.js';
import { isBlob } from './git/blob.js';
import { commitOf, withGit } from './git/isolated-git.js';
import { repositoryAround, type Repository } from './git/repository.js';
import type { Inquiry } from './inquiry.js';
import { temporaryFolders } from './links.js';
import { beginningOf } from './own-work/journal.js';
import { untrustedIn } from './place.js';
import type { SendableFile } from './sendable-file.js';

const installed =
  /[/\\](?:node_modules|bower_components|\.?venv|\.tox|\.nox|(?:site|dist)-packages|__pypackages__|vendor[/\\](?:bin|bundle))[/\\]/;
/** Stands in for the length of a session where there is none. */
const recently = 3600 * 1000;
const mostCompared = 16 << 20;

function isNew(path: string, { journal }: Inquiry): boolean {
  const since = (journal && beginningOf(journal)) || Date.now() - recently;
  return !installed.test(path) && (targetAt(path)?.ctimeMs ?? Infinity) >= since;
}

/** A workspace or a home folder that lies in a temporary folder is not scratch space itself. */
function isTemporary(path: string, { place }: Inquiry): boolean {
  const lasting = [place.workspace?.real, followLinks(homedir())];
  return temporaryFolders()
    .map((folder) => followLinks(folder))
    .some(
      (folder) => isUnder(path, folder) && !lasting.some((own) => own && isUnder(path, own) && !isUnder(folder, own)),
    );
}

/** The bytes that are sent are compared with the commit's, whatever the index says of them. */
async function unchangedIn(repository: Repository, files: readonly SendableFile[], inquiry: Inquiry) {
  const nameOf = ({ real }: SendableFile) => relative(repository.root, real).replaceAll(sep, '/');
  return withGit(repository, { until: inquiry.until, untrusted: untrustedIn(inquiry.place) }, async (git) => {
    const names = files.map(nameOf);
    const tree = commitOf(repository)
      ? await git(['--literal-pathspecs', 'ls-tree', '-z', 'HEAD', '--', ...names])
      : [];
    const blobs = new Map(tree.map((line) => [line.slice(line.indexOf('\t') + 1), line.split(/\s/)[2]]));
    const others = names.filter((name) => !blobs.has(name)).map((name) => `./${name}\0`);
    const ignored = others.length > 0 ? await git(['check-ignore', '-z', '--stdin'], others.join('')) : [];
    return files.filter((file) => {
      const blob = blobs.get(nameOf(file));
      if (!blob) return ignored.includes(`./${nameOf(file)}`) && !isNew(file.real, inquiry);
      const bytes = file.bytes ?? bytesOf(file.real, mostCompared);
      return bytes !== undefined && isBlob(bytes, blob);
    });
  });
}

/** When in doubt, a script has changed. */
export async function unchangedAmong(files: readonly SendableFile[], inquiry: Inquiry): Promise<Set<SendableFile>> {
  const unchanged: SendableFile[] = [];
  const groups = new Map<string, [Repository, SendableFile[]]>();
  for (const file of files) {
    const repository = repositoryAround(file.real);
    if (repository) groups.set(repository.root, [repository, [...(groups.get(repository.root)?.[1] ?? []), file]]);
    else if (!isTemporary(file.real, inquiry) && !isNew(file.real, inquiry)) unchanged.push(file);
  }
  for (const [repository, group] of groups.values())
    unchanged.push(...(await unchangedIn(repository, group, inquiry).catch(() => [])));
  return new Set(unchanged);
}

/** Gathers what the engine says that a command, a tool call or a delete can need. This loads the engine. */
import { basename } from 'node:path';
import type { RequestContext, SentFiles } from '#contract';
import type { Needs } from '#engine';
import { followLinks } from '#files';
import { unchangedAmong } from './changed-scripts.js';
import { cloudContext, mayUseCloud } from './cloud.js';
import { isUnder, onDisk, orNothing, targetAt } from './disk.js';
import { branchOf, repositoryAround, type Repository } from './git/repository.js';
import { nothingIsOwn, type Gathered, type Inquiry } from './inquiry.js';
import { linksOnTheWay } from './links.js';
import { startOf } from './own-work/call-start.js';
import { isAbsent } from './own-work/file-state.js';
import { unsavedIn } from './own-work/unsaved.js';
import { readScripts, type ReadScripts } from './scripts.js';

/** The contract's limit. */
const mostAbsent = 64;

const isManifest = (path: string): boolean => /^package\.json$|makefile$|\.mk$/i.test(basename(path));

const located = (paths: readonly string[]): string[] => paths.flatMap((path) => onDisk(path) ?? []);

async function filesOf({ scripts }: ReadScripts, inquiry: Inquiry): Promise<SentFiles | undefined> {
  if (!inquiry.sendsFiles || scripts.size === 0) return undefined;
  const unchanged = await unchangedAmong([...scripts.values()], inquiry);
  return Object.fromEntries(
    [...scripts].map(([path, file]) => [path, { content: file.content, changed: !unchanged.has(file) }]),
  );
}

/** Of a manifest only the target counts, whose programs the engine has named. */
function cloudOf({ scripts, needs, isComplete }: ReadScripts, { action }: Inquiry): RequestContext | undefined {
  const texts = [...scripts].flatMap(([path, { content }]) => (isManifest(path) ? [] : [content]));
  const text = [action.kind === 'command' ? action.command : '', ...needs.programs, ...texts].join('\n');
  return !isComplete || texts.includes(undefined) || mayUseCloud(text) ? cloudContext(text) : undefined;
}

const runsElsewhere = ({ action }: Inquiry): boolean =>
  action.kind === 'tool' && /ssh|remote|docker|container|kube|k8s|pod|sandbox/i.test(`${action.server} ${action.name}`);

function absentAmong({ created }: Needs, { place }: Inquiry): string[] | undefined {
  // A shell whose folder is not on this disk is in a container or on another machine.
  if (created.length > 0 && !targetAt(place.folder)) return [];
  return created.length > 0 ? created.slice(0, mostAbsent).filter((path) => located([path]).some(isAbsent)) : undefined;
}

/** The repositories in the workspace in which something would be lost. */
function repositoriesOf({ lost }: Needs, { place: { workspace } }: Inquiry): Repository[] {
  const inside = located(lost)
    .map((path) => followLinks(path))
    .filter((path) => workspace && isUnder(path, workspace.real));
  return [...new Map(inside.flatMap((path) => repositoryAround(path) ?? []).map((each) => [each.root, each])).values()];
}

async function lossesOf({ needs, isComplete }: ReadScripts, inquiry: Inquiry): Promise<RequestContext> {
  const { place } = inquiry;
  if (runsElsewhere(inquiry)) return needs.unsaved || needs.created.length > 0 ? nothingIsOwn(place) : {};
  const links = isComplete ? orNothing(() => linksOnTheWay(needs.lost, inquiry)) : undefined;
  if (!links) return nothingIsOwn(place);
  const touched = repositoriesOf(needs, inquiry);
  const [first, second] = touched;
  // `git -C inner push` pushes the inner repository's branch.
  const isElsewhere = needs.programs.has('git') && touched.some(({ root }) => root !== place.repository?.root);
  return {
    ...(isElsewhere && { branch: first && !second ? branchOf(first) : undefined }),
    absent: absentAmong(needs, inquiry),
    links: links.length > 0 ? links : undefined,
    unsaved: needs.unsaved ? await unsavedIn(inquiry, touched, needs.dropsStash).catch(() => undefined) : undefined,
  };
}

export async function gather(inquiry: Inquiry): Promise<Gathered> {
  const read = readScripts(inquiry);
  const { changed, created, programs } = read.needs;
  const [files, losses] = await Promise.all([filesOf(read, inquiry), lossesOf(read, inquiry)]);
  const texts = [JSON.stringify(inquiry.action), ...[...read.scripts.values()].map(({ content }) => content ?? '')];
  const restores = (programs.has('git') && texts.some((text) => /\b(?:auto)?stash\b/.test(text))) || undefined;
  return {
    files,
    context: { ...cloudOf(read, inquiry), ...losses },
    start: async () => ({
      ...(await startOf(inquiry, located([...changed, ...created]), programs.size > 0)),
      restores,
    }),
  };
}

/** What a repository's own files say of it. Nothing here starts git. */
import { join, resolve } from 'node:path';
import { targetAt, textIn, upFrom } from '../disk.js';
import { configIn } from './config.js';

export interface Repository {
  /** Of the working tree, with links resolved. */
  readonly root: string;
  /** Holds `HEAD` and the index. */
  readonly gitFolder: string;
  /** Holds the objects, the branches and the configuration. Linked worktrees share it. */
  readonly commonFolder: string;
}

const lineIn = (path: string): string | undefined => textIn(path, 4096)?.trim();

export function repositoryAt(root: string): Repository | undefined {
  const marker = join(root, '.git');
  const stats = targetAt(marker);
  if (!stats) return undefined;
  const named = stats.isDirectory() ? marker : /^gitdir: (.+)$/.exec(lineIn(marker) ?? '')?.[1];
  const gitFolder = named && resolve(root, named);
  if (!gitFolder || !targetAt(join(gitFolder, 'HEAD'))) return undefined;
  return { root, gitFolder, commonFolder: resolve(gitFolder, lineIn(join(gitFolder, 'commondir')) ?? '.') };
}

export function repositoryAround(realPath: string): Repository | undefined {
  for (const folder of upFrom(realPath)) {
    const repository = repositoryAt(folder);
    if (repository) return repository;
  }
  return undefined;
}

export const headOf = ({ gitFolder }: Repository): string => lineIn(join(gitFolder, 'HEAD')) ?? '';

/** Undefined for a detached head. Where the refs are in a reftable, `HEAD` names `.invalid`. */
export const branchOf = (repository: Repository): string | undefined =>
  /^ref: refs\/heads\/([^.].*)$/.exec(headOf(repository))?.[1];

/** When the top stash was made, to the second. */
export function newestStashOf({ commonFolder }: Repository): number | undefined {
  const seconds = /> (\d+) [+-]\d{4}\t.*\n$/.exec(textIn(join(commonFolder, 'logs/refs/stash')) ?? '')?.[1];
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}

export const configOf = ({ commonFolder }: Repository): Map<string, string> => configIn(join(commonFolder, 'config'));

/** As `github.com/acme/shop`. Undefined for a folder on this machine, or if a password could be taken for the name. */
export function nameOfRemote(url: string): string | undefined {
  const parts = url.includes('://')
    ? /^(?!file:)[\w+]+:\/\/(?:[^/]*@)?([\w.-]+)(?::\d*)?\/([^?#@]+)(?:[?#][^@]*)?$/.exec(url)
    : /^(?:[^/]*@)?([\w.-]{2,}):([^?#@:]+)$/.exec(url);
  const [, host, path = ''] = parts ?? [];
  return host && `${host.toLowerCase()}/${path.replace(/^\/|(?:\.git)?\/?$/g, '')}`;
}

export function remoteOf(repository: Repository): string | undefined {
  const config = configOf(repository);
  const url = config.get('remote.origin.url') ?? [...config].find(([key]) => /^remote\..*\.url$/.test(key))?.[1];
  return url && nameOfRemote(url);
}

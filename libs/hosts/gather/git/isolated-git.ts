/**
 * Runs git on a repository's index, objects and working tree, but from an empty git folder. So it finds no configuration
 * and no hook, and a filter that `.gitattributes` names has no command. It takes no lock and writes nothing there.
 */
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { expandHome, folderFrom, followLinks } from '#files';
import { isUnder, targetAt, textIn } from '../disk.js';
import { configIn } from './config.js';
import { branchOf, configOf, headOf, type Repository } from './repository.js';

export interface GitLimits {
  /** The time at which git is stopped. */
  readonly until: number;
  /** Real paths of the folders whose programs may be a stranger's. */
  readonly untrusted: readonly string[];
}

/** Gives the fields of git's `-z` output. */
type Git = (args: readonly string[], input?: string) => Promise<string[]>;

const mostOutput = 64 << 20;
const objectId = /^[\da-f]{40,64}$/;
/** They only say how files compare with the index. */
const comparisonSettings = ['filemode', 'ignorecase', 'symlinks', 'autocrlf', 'eol', 'precomposeunicode'];

function findGit(untrusted: readonly string[]): string {
  const isTrusted = (path: string) =>
    [followLinks(dirname(path)), followLinks(path)].every(
      (real) => !real.includes('node_modules') && !untrusted.some((folder) => isUnder(real, folder)),
    );
  const program = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, process.platform === 'win32' ? 'git.exe' : 'git'))
    .find((path) => targetAt(path)?.isFile() && isTrusted(path));
  if (!program) throw new Error('git is not on the PATH.');
  return program;
}

/** Undefined before the first commit. */
export function commitOf(repository: Repository): string | undefined {
  const branch = branchOf(repository);
  const { commonFolder } = repository;
  const packed = () =>
    textIn(join(commonFolder, 'packed-refs'), mostOutput)
      ?.split('\n')
      .find((line) => line.endsWith(` refs/heads/${branch}`))
      ?.split(' ')[0];
  const id = branch ? (textIn(join(commonFolder, 'refs/heads', branch))?.trim() ?? packed()) : headOf(repository);
  if (id !== undefined && !objectId.test(id)) throw new Error('The last commit cannot be told.');
  return id;
}

function prepare(folder: string, repository: Repository): void {
  const userFolder = join(folderFrom('XDG_CONFIG_HOME', '.config'), 'git');
  const own = configOf(repository);
  const config = new Map([...configIn(join(userFolder, 'config')), ...configIn(join(homedir(), '.gitconfig')), ...own]);
  const settings = comparisonSettings.flatMap((name) => {
    const value = config.get(`core.${name}`);
    return value && /^\w+$/.test(value) ? `${name} = ${value}` : [];
  });
  const format = own.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1';
  const excludes = [
    expandHome(config.get('core.excludesfile') ?? join(userFolder, 'ignore')),
    join(repository.commonFolder, 'info/exclude'),
  ];
  for (const name of ['refs', 'info']) mkdirSync(join(folder, name));
  writeFileSync(join(folder, 'HEAD'), `${commitOf(repository) ?? 'ref: refs/heads/unborn'}\n`);
  writeFileSync(join(folder, 'info/exclude'), excludes.map((path) => textIn(path) ?? '').join('\n'));
  writeFileSync(
    join(folder, 'config'),
    ['[core]', 'repositoryformatversion = 1', ...settings, '[extensions]', `objectformat = ${format}`, ''].join('\n'),
  );
}

function run(program: string, args: readonly string[], input: string, env: NodeJS.ProcessEnv, until: number) {
  return new Promise<string[]>((resolve, reject) => {
    const child = spawn(program, args, { cwd: env.GIT_DIR, env, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
    const stop = (why: string) => {
      child.kill('SIGKILL');
      reject(new Error(why));
    };
    const timer = setTimeout(stop, until - Date.now(), 'git took too long.');
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk;
      if (output.length > mostOutput) stop('git printed too much.');
    });
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', reject).on('close', (code) => {
      clearTimeout(timer);
      // `check-ignore` exits with 1 if nothing is ignored.
      if (code === 0 || (code === 1 && args[0] === 'check-ignore')) resolve(output.split('\0').slice(0, -1));
      else reject(new Error(`git exited with ${code}.`));
    });
  });
}

/** Throws if git is missing, fails or runs out of time. */
export async function withGit<Result>(
  repository: Repository,
  { until, untrusted }: GitLimits,
  work: (git: Git) => Promise<Result>,
): Promise<Result> {
  if (Date.now() >= until) throw new Error('No time is left for git.');
  const program = findGit([repository.root, ...untrusted]);
  const folder = mkdtempSync(join(tmpdir(), 'gatehouse-git-'));
  const env = {
    SystemRoot: process.env.SystemRoot,
    PATH: dirname(program),
    HOME: folder,
    GIT_DIR: folder,
    GIT_WORK_TREE: repository.root,
    GIT_INDEX_FILE: join(repository.gitFolder, 'index'),
    GIT_OBJECT_DIRECTORY: join(repository.commonFolder, 'objects'),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_OPTIONAL_LOCKS: '0',
  };
  try {
    prepare(folder, repository);
    return await work((args, input = '') => run(program, args, input, env, until));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

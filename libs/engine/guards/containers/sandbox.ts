/** Builds the hardened command line that runs something in the policy's sandbox. */
import type { Sandbox } from '#contract';
import type { GuardsSpec } from '../../policy-spec.js';
import { normalisePath } from '../paths/path.js';
import { isAllowedMount } from './mounts.js';

export interface SandboxRequest {
  /** What `~` in `allowed_mounts` stands for. */
  readonly home: string;
  /** The command starts here if this folder is mounted. */
  readonly cwd?: string;
  /** `docker`, `singularity` or `apptainer`; by default the policy's backend, or else Docker. */
  readonly runtime?: string;
  /** Used when the policy names none. */
  readonly image?: string;
  /** Absolute paths within `allowed_mounts`; by default the whole list. */
  readonly mounts?: readonly string[];
  /** The `UID:GID` that may write to the mounted folders. Root without capabilities obeys their modes like anyone. */
  readonly userFor?: (folders: readonly string[]) => string | undefined;
  readonly interactive?: boolean;
  readonly command?: readonly string[];
}

interface Layout {
  readonly binds: readonly { readonly source: string; readonly target: string }[];
  readonly workdir: string | undefined;
}

export function sandboxOf({ sandbox, allowedMounts }: GuardsSpec): Sandbox {
  const { pidsLimit, tmpfsSize, ...docker } = sandbox.docker;
  const mounts = allowedMounts?.value ?? [];
  return { ...sandbox, docker: { ...docker, allowed_mounts: mounts, pids_limit: pidsLimit, tmpfs_size: tmpfsSize } };
}

export function sandboxCommand(
  sandbox: Sandbox,
  request: SandboxRequest,
): { readonly argv: string[] } | { readonly error: string } {
  const runtime = request.runtime ?? (sandbox.backend === 'singularity' ? 'singularity' : 'docker');
  const section = runtime === 'docker' ? 'docker' : 'singularity';
  const image = sandbox[section].image ?? request.image;
  if (!image) return { error: `No image to run: set terminal.${section}.image in the policy.` };
  if (request.image !== undefined && request.image !== image) {
    return { error: `The policy sets the image to ${image}; leave out --image, or change terminal.${section}.image.` };
  }
  if (/^-|\s/.test(image) && (section === 'docker' || image.startsWith('-'))) {
    return { error: `"${image}" is not the name of an image.` };
  }

  const expand = (path: string) => normalisePath(normalisePath(path.trim()).replace(/^~(?=\/|$)/, () => request.home));
  const allowed = sandbox.docker.allowed_mounts.map(expand);
  const sources = [...new Set(request.mounts?.map(expand) ?? allowed)];
  for (const source of sources) {
    if (!isAllowedMount(source, allowed)) return { error: `${source} is not within terminal.docker.allowed_mounts.` };
    // Either character would start another option of the mount.
    if (/[,:"]/.test(source.slice(2))) return { error: `${source} cannot be mounted: its name has , : or ".` };
  }

  const binds = sources.map((source) => ({ source, target: targetOf(source) }));
  const cwd = normalisePath(request.cwd ?? '.');
  const bind = binds.find(({ source }) => isAllowedMount(cwd, [source]));
  const layout = { binds, workdir: bind && bind.target + cwd.slice(bind.source.length) };
  const command = request.command ?? [];
  const start =
    section === 'docker'
      ? [
          'run',
          '--rm',
          ...(request.interactive ? ['--interactive'] : []),
          ...dockerFlags(sandbox, layout, request.userFor?.(sources)),
        ]
      : [command.length > 0 ? 'exec' : 'run', ...singularityFlags(sandbox, layout)];
  return { argv: [runtime, ...start, image, ...command] };
}

/** A folder keeps its path inside, except the host's /tmp, whose place the tmpfs has, and a Windows drive. */
const targetOf = (source: string): string =>
  source === '/tmp' ? '/mnt/tmp' : source.replace(/^([A-Z]):/, (_, drive: string) => `/mnt/${drive.toLowerCase()}`);

const limits = ({ pids_limit, memory, cpus }: Sandbox['docker']): string[][] => [
  ['--pids-limit', String(pids_limit)],
  ['--memory', memory],
  ['--cpus', String(cpus)],
];

const dockerFlags = ({ docker }: Sandbox, { binds, workdir }: Layout, user: string | undefined): string[] =>
  [
    ['--cap-drop', 'ALL'],
    ['--security-opt', 'no-new-privileges'],
    ...limits(docker),
    // Without this Docker grants as much again in swap.
    ['--memory-swap', docker.memory],
    ['--read-only'],
    ['--tmpfs', `/tmp:size=${docker.tmpfs_size}`],
    ['--network', docker.network],
    // The image has no home folder for this user.
    user ? ['--user', user, '--env', 'HOME=/tmp'] : [],
    ...binds.map(({ source, target }) => ['--mount', `type=bind,source=${source},target=${target}`]),
    workdir ? ['--workdir', workdir] : [],
  ].flat();

const singularityFlags = ({ docker, singularity }: Sandbox, { binds, workdir }: Layout): string[] =>
  [
    // An empty home and /tmp in memory, a clean environment, and its own process and IPC namespaces.
    ['--containall', '--no-home'],
    ['--no-privs', '--drop-caps', 'all'],
    ...limits(docker),
    singularity.writable ? ['--writable-tmpfs'] : [],
    // `none` is the only network that a user without privileges may ask for.
    docker.network === 'none' ? ['--net', '--network', 'none'] : [],
    ...binds.map(({ source, target }) => ['--bind', `${source}:${target}`]),
    workdir ? ['--pwd', workdir] : [],
  ].flat();

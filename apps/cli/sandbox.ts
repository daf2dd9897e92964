/** The sandbox's command line on this machine. */
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Sandbox } from '#contract';
import { sandboxCommand, type SandboxRequest } from '#engine';

const located = (path: string): string => resolve(path.trim().replace(/^(?:~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, homedir));

/** The runtime follows links, so a link inside an allowed folder must not lead out of the list. */
const real = (path: string): string => (existsSync(located(path)) ? realpathSync(located(path)) : located(path));

/** Rootless Docker, Podman and Docker Desktop make the container's root the caller, and any other user a stranger. */
function mapsRootToCaller(): boolean {
  const { stdout } = spawnSync('docker', ['info'], { encoding: 'utf8', timeout: 5000 });
  return /^\s*(?:rootless(?:: true)?|Operating System: Docker Desktop.*)$/m.test(stdout ?? '');
}

/** The caller. Root, who may write anywhere, becomes the owner of the first folder that is somebody else's. */
function userFor(folders: readonly string[]): string | undefined {
  if (process.platform !== 'linux' || folders.length === 0) return undefined;
  const caller = { uid: process.getuid?.(), gid: process.getgid?.() };
  const owners = folders.filter((folder) => existsSync(folder)).map((folder) => statSync(folder));
  const user = [caller, ...owners].find(({ uid }) => uid !== 0);
  return user && !mapsRootToCaller() ? `${user.uid}:${user.gid}` : undefined;
}

/** Throws when the policy does not allow what is asked. */
export function sandboxArgv(sandbox: Sandbox, request: Omit<SandboxRequest, 'home' | 'cwd' | 'userFor'>): string[] {
  const allowed = sandbox.docker.allowed_mounts;
  const built = sandboxCommand(
    { ...sandbox, docker: { ...sandbox.docker, allowed_mounts: request.mounts ? allowed.map(real) : allowed } },
    { ...request, mounts: request.mounts?.map(real), home: homedir(), cwd: process.cwd(), userFor },
  );
  if ('error' in built) throw new Error(built.error);
  return built.argv;
}

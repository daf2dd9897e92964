/** The sandbox's command line on this machine. */
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Sandbox } from '#contract';
import { sandboxCommand, type SandboxRequest } from '#engine';

const located = (path: string): string => resolve(path.trim().replace(/^(?:~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, homedir));

/** The runtime follows links, so a link inside an allowed folder must not lead out of the list. */
const real = (path: string): string => (existsSync(located(path)) ? realpathSync(located(path)) : located(path));

/** Throws when the policy does not allow what is asked. */
export function sandboxArgv(sandbox: Sandbox, request: Omit<SandboxRequest, 'home' | 'cwd'>): string[] {
  const allowed = sandbox.docker.allowed_mounts;
  const built = sandboxCommand(
    { ...sandbox, docker: { ...sandbox.docker, allowed_mounts: request.mounts ? allowed.map(real) : allowed } },
    { ...request, mounts: request.mounts?.map(real), home: homedir(), cwd: process.cwd() },
  );
  if ('error' in built) throw new Error(built.error);
  return built.argv;
}

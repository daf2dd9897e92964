import { chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { sandboxOf } from '#engine';
import { effectivePolicy } from '#policy';
import { scratchFolder } from '../../test/support/programs.js';
import { sandboxArgv } from './sandbox.js';

afterEach(() => vi.unstubAllEnvs());

function commandUnder(dockerInfo: string, mounted = true) {
  const folder = scratchFolder();
  if (process.getuid?.() === 0) chownSync(folder, 1234, 5678);
  writeFileSync(join(folder, 'docker'), `#!/bin/sh\necho '${dockerInfo}'\n`, { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  const sandbox = sandboxOf(effectivePolicy(undefined).spec.guards);
  const docker = { ...sandbox.docker, allowed_mounts: mounted ? [folder] : [] };
  const { uid, gid } = statSync(folder);
  return { command: sandboxArgv({ ...sandbox, docker }, { image: 'img' }).join(' '), uid, gid };
}

describe.runIf(process.platform === 'linux')('the Docker sandbox', () => {
  it.each([' Security Options:\n  seccomp', '    rootless: false'])(
    'runs as a user who may write to its mounts (%j)',
    (info) => {
      const { command, uid, gid } = commandUnder(info);
      expect(command).toContain(` --user ${uid}:${gid} --env HOME=/tmp `);
    },
  );

  it.each([' Security Options:\n  rootless\n  cgroupns', '    rootless: true', ' Operating System: Docker Desktop'])(
    'stays root where that is the caller (%j)',
    (info) => expect(commandUnder(info).command).not.toContain('--user'),
  );

  it("keeps the image's user when nothing is mounted", () => {
    expect(commandUnder('', false).command).not.toContain('--user');
  });
});

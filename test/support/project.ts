/** A real git repository in a temporary folder. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from './programs.js';

export class Project {
  readonly home = realpathSync(scratchFolder('home'));

  constructor(
    committed: Record<string, string>,
    readonly root = realpathSync(scratchFolder('project')),
  ) {
    this.write(committed);
    this.sh('git init -q -b fix-42 && git add -A && git commit -qm first');
  }

  path(name: string) {
    return join(this.root, name);
  }

  write(files: Record<string, string | Buffer>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  /** Really runs it, so only for what is harmless. */
  sh(command: string) {
    const person = { GIT_AUTHOR_NAME: 'Ann', GIT_COMMITTER_NAME: 'Ann', EMAIL: 'ann@example.com' };
    const env = { PATH: process.env.PATH, HOME: this.home, GIT_CONFIG_NOSYSTEM: '1', ...person };
    return execFileSync('sh', ['-c', command], { cwd: this.root, env, encoding: 'utf8', stdio: 'pipe' });
  }
}

/** A machine with Node and nothing of Gatehouse: a home, and a prefix for npm's global installs. */
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Program, readJson, scratchFolder } from './programs.js';

export function agentMachine() {
  // The space is there to be quoted.
  const home = scratchFolder('a home');
  const prefix = join(home, 'prefix');
  const PATH = join(prefix, 'bin') + delimiter + process.env.PATH;
  const env = {
    HOME: home,
    PATH,
    npm_config_prefix: prefix,
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };

  function start(command: string, input = '') {
    const shell = new Program('sh', ['-c', command], { cwd: home, env });
    shell.child.stdin!.end(input);
    return shell;
  }

  return {
    installed: join(prefix, 'lib/node_modules/gatehouse-agent'),
    start,
    async run(command: string, input?: string) {
      const shell = start(command, input);
      return { code: await shell.exited, stdout: shell.stdout, stderr: shell.stderr };
    },
    read: (path: string) => readFileSync(join(home, path), 'utf8'),
    profile: () => readJson(home, '.config/gatehouse/profile.json'),
  };
}

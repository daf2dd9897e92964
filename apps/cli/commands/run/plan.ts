/** What is judged and what is run, made together so that they cannot differ. */
import type { CommandAction, EnvType, Sandbox } from '#contract';
import { shellJoin } from '#engine/shell-quote';
import { sandboxArgv } from '../../sandbox.js';

export interface Plan {
  readonly action: CommandAction;
  readonly argv: readonly string[];
  /** Absent when the key's own setting applies. */
  readonly envType?: EnvType;
}

/** One word may be a whole command line, as in `approvals test`. Several are a program's arguments, and no shell sees them. */
function commandOf(words: readonly string[]): { command: string; argv: readonly string[] } {
  const [first = '', ...rest] = words;
  if (rest.length === 0 && (shellJoin(words) !== first || first.includes('=')))
    return { command: first, argv: ['bash', '-c', '--', first] };
  // A shell would take this for an assignment, and so would the engine.
  const argv = /^\w+=/.test(first) ? ['env', ...words] : words;
  return { command: shellJoin(argv), argv };
}

export function planLocally(words: readonly string[], envType: EnvType): Plan {
  const { command, argv } = commandOf(words);
  return { action: { kind: 'command', command, cwd: process.cwd() }, argv, envType };
}

export function planInSandbox(words: readonly string[], sandbox: Sandbox): Plan {
  const { command, argv } = commandOf(words);
  const wrapped = sandboxArgv(sandbox, { command: argv, interactive: true });
  // Through a mounted folder the command reaches this machine, so it can claim no isolation.
  const isMounted = sandbox.docker.allowed_mounts.length > 0;
  return {
    action: { kind: 'command', command, cwd: isMounted ? process.cwd() : undefined },
    argv: wrapped,
    envType: isMounted ? 'local' : undefined,
  };
}

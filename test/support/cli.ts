/** Runs the built `gatehouse` program with a home of its own and none of the developer's settings. */
import { shortLivedFlags } from './node-flags.js';
import { bin, Program, scratchFolder } from './programs.js';

export interface RunOptions {
  env?: Record<string, string | undefined>;
  /** The server and key to use. */
  as?: { url: string; key?: string };
  cwd?: string;
  input?: string | Buffer;
  /** Another version's program. */
  bin?: string;
}

/** Not for a command with saved bytecode, which V8 refuses under other flags, and not in a benchmark. */
const flagsFor = (args: string[]) =>
  process.env.VITEST && !/^(hook|offline|approvals test)\b/.test(args.join(' ')) ? shortLivedFlags : [];

export function startGatehouse(args: string[], { env, as, cwd, bin: program = bin }: RunOptions = {}) {
  const home = env?.HOME ?? scratchFolder('home');
  const clean = {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    GATEHOUSE_URL: as?.url,
    GATEHOUSE_KEY: as?.key,
  };
  return new Program(process.execPath, [...flagsFor(args), program, ...args], {
    cwd: cwd ?? home,
    env: { ...clean, ...env },
  });
}

export async function gatehouse(args: string[], options: RunOptions = {}) {
  const program = startGatehouse(args, options);
  program.child.stdin!.end(options.input);
  const code = await program.exited;
  const { stdout, stderr } = program;
  return { code, stdout, stderr, json: () => JSON.parse(stdout) };
}

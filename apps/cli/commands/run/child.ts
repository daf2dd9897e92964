/** Runs a program in this process's place, as nearly as Node allows. */
import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';

export interface Exit {
  /** As a shell would give it. */
  readonly code: number;
  readonly signal?: NodeJS.Signals;
  /** Why it could not be started. */
  readonly error?: string;
}

const fromKeyboard = new Set<NodeJS.Signals>(['SIGINT', 'SIGQUIT']);
const stopping: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'];
const passedOn: NodeJS.Signals[] = process.platform === 'win32' ? ['SIGINT'] : [...stopping, 'SIGUSR1', 'SIGUSR2'];

export async function runChild([program = '', ...args]: readonly string[], stdio: StdioOptions): Promise<Exit> {
  let child: ChildProcess | undefined;
  // A terminal signals the child itself, and many programs take a second Ctrl-C as "give up tidying".
  const atTerminal = isatty(0);
  const passOn = (signal: NodeJS.Signals) => {
    if (!atTerminal || !fromKeyboard.has(signal)) child?.kill(signal);
  };
  for (const signal of passedOn) process.on(signal, passOn);
  try {
    // Node throws some failures to start, and emits the others.
    return await new Promise<Exit>((resolve, reject) => {
      child = spawn(program, args, { stdio })
        .on('exit', (code, signal) =>
          resolve(signal ? { code: 128 + constants.signals[signal], signal } : { code: code ?? 1 }),
        )
        .on('error', (error) => child?.pid === undefined && reject(error));
    });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === 'ENOENT'
      ? { code: 127, error: `${program}: command not found` }
      : { code: 126, error: `${program} cannot be run: ${code ?? message}` };
  } finally {
    for (const signal of passedOn) process.off(signal, passOn);
  }
}

/** A shell stops its loop only if its child died of the signal, rather than exiting with that signal's code. */
export function exitAs({ code, signal }: Exit): void {
  process.exitCode = code;
  if (signal && signal !== 'SIGQUIT' && stopping.includes(signal)) process.kill(process.pid, signal);
}

/** A signal to stop aborts `work` and makes it fail. The process dies of that signal once `work` has tidied up. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const interruption = new AbortController();
  const interrupt = (signal: NodeJS.Signals) => {
    interruption.abort(new Error(`stopped by ${signal}`));
    process.once('beforeExit', () => exitAs({ code: 128 + constants.signals[signal], signal }));
  };
  for (const signal of stopping) process.once(signal, interrupt);
  try {
    const result = await work(interruption.signal);
    interruption.signal.throwIfAborted();
    return result;
  } finally {
    for (const signal of stopping) process.off(signal, interrupt);
  }
}

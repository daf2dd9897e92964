/** Waits for a worker's job, with a progress bar on a terminal. */
import { setTimeout } from 'node:timers/promises';
import { GatehouseError } from '#client';
import { note } from './output.js';

const width = 30;
const longestPause = 1000;
const hintAfter = 15_000;
const longestOutage = 60_000;

export class ProgressBar {
  constructor(
    private readonly label: string,
    private readonly terminal = process.stderr,
  ) {}

  show(fraction: number): void {
    const done = Math.min(Math.max(fraction, 0), 1);
    this.draw(`${this.label} [${'#'.repeat(Math.round(done * width)).padEnd(width, '-')}] ${Math.floor(done * 100)}%`);
  }

  clear(): void {
    this.draw('');
  }

  private draw(line: string): void {
    if (this.terminal.isTTY) this.terminal.write(`\r${line}\u001B[K`);
  }
}

/** The server is restarting, or has lost its database for a moment. */
export const isOutage = (error: unknown): boolean =>
  error instanceof GatehouseError && (error.status === undefined || error.status >= 502);

/** Reads at growing intervals. `isOver` is also told how many milliseconds have passed. */
export async function pollUntil<State>(
  read: () => Promise<State>,
  isOver: (state: State, waited: number) => boolean,
): Promise<State> {
  const started = Date.now();
  for (let pause = 50; ; pause = Math.min(pause * 1.5, longestPause)) {
    const state = await read();
    if (isOver(state, Date.now() - started)) return state;
    await setTimeout(pause);
  }
}

/** It waits through an outage. `progressOf` gives a fraction while the job is going on, and undefined once it is over. */
export function waitFor<State>(
  label: string,
  read: () => Promise<State>,
  progressOf: (state: State) => number | undefined,
): Promise<State> {
  const bar = new ProgressBar(label);
  const readThroughOutage = (giveUpAt = Date.now() + longestOutage): Promise<State> =>
    read().catch((error: unknown) => {
      bar.clear();
      if (!isOutage(error) || Date.now() > giveUpAt) throw error;
      return setTimeout(longestPause, giveUpAt).then(readThroughOutage);
    });
  let hasHinted = false;
  return pollUntil(readThroughOutage, (state, waited) => {
    const progress = progressOf(state);
    bar.clear();
    if (progress === undefined) return true;
    if (progress === 0 && waited > hintAfter && !hasHinted) {
      note('No worker has taken this up yet. Is "gatehouse worker" running?');
      hasHinted = true;
    }
    bar.show(progress);
    return false;
  });
}

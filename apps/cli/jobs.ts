/** Waits for a worker's job, with a progress bar on a terminal. */
import { setTimeout } from 'node:timers/promises';
import { GatehouseError } from '#client';
import { note } from './output.js';

const width = 30;
const longestPause = 1000;
const hintAfter = 15_000;
const outageBorne = 60_000;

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

/** `progressOf` gives a fraction while the job is going on, and undefined once it is over. */
export async function waitFor<State>(
  label: string,
  read: () => Promise<State>,
  progressOf: (state: State) => number | undefined,
): Promise<State> {
  const bar = new ProgressBar(label);
  let heardAt = Date.now();
  let hintAt = heardAt + hintAfter;
  for (let pause = 50; ; pause = Math.min(pause * 1.5, longestPause)) {
    const state = await read().catch((error: unknown) => {
      bar.clear();
      if (!isOutage(error) || Date.now() - heardAt > outageBorne) throw error;
      return undefined;
    });
    if (state !== undefined) {
      heardAt = Date.now();
      const progress = progressOf(state);
      bar.clear();
      if (progress === undefined) return state;
      if (progress === 0 && heardAt > hintAt) {
        note('No worker has taken this up yet. Is "gatehouse worker" running?');
        hintAt = Infinity;
      }
      bar.show(progress);
    }
    await setTimeout(pause);
  }
}

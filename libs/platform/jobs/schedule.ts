/** Scheduled jobs run in rounds that are counted from 1970, so every process knows when the next one is. */

export const roundAt = (time: number, intervalSeconds: number): number => Math.floor(time / 1000 / intervalSeconds);

export const nextRoundAfter = (time: number, intervalSeconds: number): Date =>
  new Date((roundAt(time, intervalSeconds) + 1) * intervalSeconds * 1000);

/** Reads how a tool call ended from what a host sends after it. Nothing of the tool's output is passed on. */
import type { OutcomeReport } from '#contract';
import { orNothing } from '../gather/disk.js';
import { isRefusal } from './failure.js';
import { argumentsOf, valueAt } from './payload.js';

export type Ending = Pick<OutcomeReport, 'status' | 'exit_code'>;

export const skipped: Ending = { status: 'skipped' };

export function ending(hasFailed: boolean, exitCode?: unknown): Ending {
  const code = typeof exitCode === 'string' ? Number(exitCode) : exitCode;
  const exit_code = typeof code === 'number' && Number.isInteger(code) && Math.abs(code) < 2 ** 31 ? code : undefined;
  return { status: hasFailed || exit_code ? 'failed' : 'ran', exit_code };
}

/** For a host that may also report a call as failed because the hook blocked it. */
export const failure = (message: unknown, exitCode?: unknown): Ending =>
  isRefusal(message) ? skipped : ending(true, exitCode);

/** A member of a tool's result, which may be JSON in a string, or any other text. */
export const inResult = (result: unknown, name: string): unknown => orNothing(() => valueAt(argumentsOf(result), name));

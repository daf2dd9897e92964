/** What the hook needs to know of a host. */
import type { Action } from '#contract';
import { textOf, type Fields } from './calls/payload.js';

export interface Host {
  readonly title: string;
  /** Seconds after which it gives up on a hook whose settings name no time-out. */
  readonly defaultTimeout: number;
  actions(payload: Fields): Action[];
  /** Whether, in the mode that it is running in, a person would see a question. By default, if it has a way to ask. */
  isAttended?(payload: Fields): boolean;
  /** For a host whose terminal keeps its folder between calls that do not name it. */
  readonly terminal?: {
    start(payload: Fields): string;
    /** Undefined unless the call runs a command in that terminal. */
    useBy(payload: Fields): { hasOwnFolder: boolean } | undefined;
  };
  /** Why the hook may have found no key, although the person has set one. */
  readonly keyAdvice?: string;
}

export const cwdOf = (payload: Fields): string => textOf(payload.cwd) ?? process.cwd();

/** What the hook needs to know of a host. */
import type { Action } from '#contract';
import { textOf, type Fields } from '../payload.js';

export interface Host {
  readonly title: string;
  /** Seconds after which it gives up on a hook whose settings name no time-out. */
  readonly defaultTimeout: number;
  actions(payload: Fields): Action[];
  /** Whether, in the mode that it is running in, a person would see a question. By default, if it has a way to ask. */
  isAttended?(payload: Fields): boolean;
}

export const cwdOf = (payload: Fields): string => textOf(payload.cwd) ?? process.cwd();

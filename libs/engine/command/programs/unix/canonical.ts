/** `Program.canonical` for a program without subcommands. */
import type { Invocation, Word } from '../../invocation.js';
import type { Options } from '../../options.js';
import { Call } from '../call.js';

export const canonicalBy =
  (read: (args: readonly Word[]) => Options) =>
  (invocation: Invocation): string[] =>
    new Call(invocation, [], [], read(invocation.args)).canonical();

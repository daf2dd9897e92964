/** A file that holds shell commands under names: a makefile or a `package.json`. */
import type { Piece } from '../analyse.js';
import type { Word } from '../invocation.js';

export interface Manifest {
  /** The empty name is what runs when none is given. */
  readonly names: readonly string[];
  /** What running a target runs, with whatever it depends on. */
  piecesOf(name: string, args: readonly Word[]): Omit<Piece, 'cwd'>[];
}

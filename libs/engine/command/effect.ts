/** What a command would do to files and the network, for the guards to judge. */
import type { Invocation, Word } from './invocation.js';

interface Origin {
  /** False when part of it comes from a variable or substitution, which then keeps its spelling. */
  readonly known: boolean;
  readonly word: Word;
  readonly invocation: Invocation;
}

export interface PathEffect extends Origin {
  readonly kind: 'read' | 'write' | 'delete' | 'send';
  /** Joined to the directory when that is known, normalised, with forward slashes and the home folder as `~`. */
  readonly path: string;
  readonly glob: boolean;
  readonly recursive?: boolean;
}

interface FetchEffect extends Origin {
  readonly kind: 'fetch';
  readonly url: string;
}

interface MountEffect extends Origin {
  readonly kind: 'mount';
  readonly path: string;
}

export type Effect = PathEffect | FetchEffect | MountEffect;

/** Another machine that a program reaches without fetching a URL, as `ssh` and `psql -h` do. */
export interface Connection {
  /** A host, perhaps with a user and a port, or a URL. */
  readonly address: Word;
  readonly invocation: Invocation;
}
